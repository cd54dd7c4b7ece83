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

/// Whether a solution is worth refining. That takes a pass over the rows in doubled precision, so it is done where
/// digits would otherwise be lost, and on problems too small for the cost to matter.
inline bool deserves_refinement(const CentredProblem& problem, const RidgeSystem& system, const LinearFits& fits,
                                Index column, Digits digits) {
  if (system.form() == RidgeSystem::Form::dual || !problem.data().x->has_rows()) return false;
  const Index elements = problem.rows() * (system.size() + 1) * fits.size();
  constexpr Index cheap_elements = 20'000;  // a pass over so few takes microseconds
  constexpr Index affordable_elements = 4'000'000;
  // A fold or a path needs ten digits, whereas a single fit should lose no more than two.
  if (digits == Digits::enough_to_score || fits.size() > problem.targets())
    return system.error_rate() > 1e-10 && elements <= affordable_elements;
  if (problem.data().is_sparse() && !problem.is_small(problem.rows(), system.size())) return false;
  return elements <= cheap_elements || system.condition() > 200 || intercept_cancels(problem, fits, column);
}

/// Refines the dual solutions `u` and their coefficients `w` = A' u. That product cancels in the long columns of A,
/// which leaves an error of epsilon times the condition number. Solving again for the residual removes it.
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

/// Turns `solutions` of the system, a column for each alpha and target, into fits, and refines those that need it.
inline LinearFits refined_fits(const CentredProblem& problem, const RidgeSystem& system, std::span<const double> alphas,
                               MatrixXd solutions, Digits digits) {
  MatrixXd coefficients = system.coefficients(solutions);
  if (system.form() == RidgeSystem::Form::dual) refine_dual(problem, system, alphas, solutions, coefficients, digits);
  LinearFits fits = problem.fits(system.features(), std::move(coefficients));
  for (Index column = 0; column < fits.size(); ++column) {
    if (!deserves_refinement(problem, system, fits, column, digits)) continue;
    Refinement(problem, system, fits, column).run(system.factor(at(alphas, column / problem.targets())));
  }
  return fits;
}

/// Solves the system at each of the descending `alphas`.
inline LinearFits solve_system(const CentredProblem& problem, const RidgeSystem& system, std::span<const double> alphas,
                               Digits digits) {
  constexpr Index least_band = 5;  // a tridiagonal reduction costs about as much as this many Cholesky factors
  const Index targets = problem.targets();
  MatrixXd solutions(system.size(), std::ssize(alphas) * targets);
  for_each_band(system, alphas, least_band,
                [&](Index first, std::span<const double> own, const ShiftedFactor& factor, const AlphaBand* band) {
                  copy(band != nullptr ? band->solutions(own) : factor.solution(),
                       view(solutions).column_range(first * targets, std::ssize(own) * targets));
                });
  return refined_fits(problem, system, alphas, std::move(solutions), digits);
}

}  // namespace foldwise::detail
