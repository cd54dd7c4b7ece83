#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/detail/solvers/ridge/alpha_band.hpp>
#include <foldwise/detail/solvers/ridge/refinement.hpp>

namespace foldwise::detail {

/// Whether the intercept is so small a difference of large terms that it has lost digits that the data determine.
inline bool intercept_cancels(const CentredProblem& problem, const LinearFits& fits, Index column) {
  double terms = std::abs(fits.levels[column]);
  for (Index i = 0; i < fits.centre.size(); ++i) terms += std::abs(fits.centre[i] * fits.coefficients(i, column));
  const double spread = problem.norms()[problem.features() + column % problem.targets()] / std::sqrt(problem.weight());
  return terms > 64 * std::abs(fits.intercepts[column]) && terms > spread / 2;
}

/// Doubled precision costs a pass over the rows for each solution, so it goes where digits would otherwise be lost
/// and to problems too small for the cost to matter.
inline bool deserves_refinement(const CentredProblem& problem, const RidgeSystem& system, const LinearFits& fits,
                                Index column, Digits digits) {
  if (system.form() == RidgeSystem::Form::dual || !problem.data().x->has_rows()) return false;
  const Index elements = problem.rows() * (system.size() + 1) * fits.size();
  if (digits == Digits::enough_to_score || fits.size() > problem.targets())
    return system.error_rate() > 1e-10 && elements <= 4'000'000;
  if (problem.data().sparse() != nullptr && !problem.is_small(problem.rows(), system.size())) return false;
  return elements <= 20'000 || system.condition() > 200 || intercept_cancels(problem, fits, column);
}

/// The coefficients A' u cancel in the long columns of A, which leaves the fit with an error of epsilon times the
/// condition number. Solving again for what they leave of y removes it.
inline void refine_dual(const CentredProblem& problem, const RidgeSystem& system, std::span<const double> alphas,
                        View u, View w, Digits digits) {
  const Index targets = problem.targets();
  if (system.condition() <= (alphas.size() > 1 || digits == Digits::enough_to_score ? condition_limit / 10 : 1e3))
    return;
  const double trace = square(norm(problem.norms().data(), problem.features()));
  for (Index a = 0; a < std::ssize(alphas); ++a) {
    const double alpha = at(alphas, a);
    const View own_u = u.column_range(a * targets, targets);
    const View own_w = w.column_range(a * targets, targets);
    for (int step = 0; alpha * condition_limit < trace && step < (system.is_factored() ? 3 : 1); ++step) {
      MatrixXd change = problem.read(problem.target_columns());
      problem.columns().add_combination(change, system.features(), own_w, -1);
      add_scaled(change.data(), -alpha, own_u.data, change.size());
      solve_factored(system.factor(alpha).r, view(change));
      add_scaled(own_u.data, 1, change.data(), change.size());
      add_scaled(own_w.data, 1, system.coefficients(std::move(change)).data(), own_w.rows * targets);
    }
  }
}

inline LinearFits solve_system(const CentredProblem& problem, const RidgeSystem& system, std::span<const double> alphas,
                               Digits digits) {
  const Index targets = problem.targets();
  MatrixXd solutions(system.size(), std::ssize(alphas) * targets);
  for_each_band(system, alphas, 5, [&](Index first, Index count, const ShiftedFactor& factor, const AlphaBand* band) {
    const MatrixXd some =
        band != nullptr ? band->solutions(alphas.subspan(to_size(first), to_size(count))) : factor.solution();
    copy(some, view(solutions).column_range(first * targets, count * targets));
  });

  MatrixXd coefficients = system.coefficients(solutions);
  if (system.form() == RidgeSystem::Form::dual) refine_dual(problem, system, alphas, solutions, coefficients, digits);
  LinearFits fits = problem.fits(system.features(), std::move(coefficients));
  for (Index column = 0; column < fits.size(); ++column) {
    if (!deserves_refinement(problem, system, fits, column, digits)) continue;
    Refinement(problem, system, fits, column).run(system.factor(at(alphas, column / targets)));
  }
  return fits;
}

}  // namespace foldwise::detail
