#pragma once

#include <foldwise/detail/solvers/ridge/alpha_band.hpp>
#include <foldwise/detail/solvers/ridge/conjugate_gradient.hpp>
#include <foldwise/detail/solvers/ridge/refinement.hpp>
#include <foldwise/detail/solvers/ridge/small_ridge.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Asks for the moments first where they will be needed, so that one pass over the rows also gives the means.
inline void prefer_moments(const TrainingSet& set) {
  if (set.suits_moments()) static_cast<void>(set.raw_moments());
}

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
                                Index column) {
  if (system.form() == RidgeSystem::Form::dual || !problem.data().x->has_rows()) return false;
  const Index elements = problem.rows() * (system.size() + 1) * fits.size();
  if (problem.set().is_fold() || fits.size() > problem.targets())
    return system.error_rate() > 1e-10 && elements <= 4'000'000;
  if (problem.data().sparse() != nullptr && !problem.is_small(problem.rows(), system.size())) return false;
  return elements <= 20'000 || system.condition() > 200 || intercept_cancels(problem, fits, column);
}

/// The coefficients A' u cancel in the long columns of A, which leaves the fit with an error of epsilon times the
/// condition number. Solving again for what they leave of y removes it.
inline void refine_dual(const CentredProblem& problem, const RidgeSystem& system, std::span<const double> alphas,
                        View u, View w) {
  const Index targets = problem.targets();
  if (system.condition() <= (alphas.size() > 1 || problem.set().is_fold() ? condition_limit / 10 : 1e3)) return;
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

inline LinearFits solve_system(const CentredProblem& problem, const RidgeSystem& system,
                               std::span<const double> alphas) {
  const Index targets = problem.targets();
  MatrixXd solutions(system.size(), std::ssize(alphas) * targets);
  for_each_band(system, alphas, 5, [&](Index first, Index count, const ShiftedFactor& factor, const AlphaBand* band) {
    const MatrixXd some =
        band != nullptr ? band->solutions(alphas.subspan(to_size(first), to_size(count))) : factor.solution();
    copy(some, view(solutions).column_range(first * targets, count * targets));
  });

  MatrixXd coefficients = system.coefficients(solutions);
  if (system.form() == RidgeSystem::Form::dual) refine_dual(problem, system, alphas, solutions, coefficients);
  LinearFits fits = problem.fits(system.features(), std::move(coefficients));
  for (Index column = 0; column < fits.size(); ++column) {
    if (!deserves_refinement(problem, system, fits, column)) continue;
    Refinement(problem, system, fits, column).run(system.factor(at(alphas, column / targets)));
  }
  return fits;
}

/// Minimises RSS + alpha |w|^2 for each of the descending `alphas`. At 0 it gives the minimum norm. Of
/// `penalty_factors` only the infinite ones count: their features are left out.
inline LinearFits ridge_path(const TrainingSet& set, bool fit_intercept, std::span<const double> alphas,
                             std::span<const double> penalty_factors = {}) {
  if (alphas.size() == 1 && std::ranges::count(penalty_factors, infinity) == 0) {
    if (auto fits = SmallRidge::solve(set, fit_intercept, alphas.front())) return std::move(*fits);
  }
  prefer_moments(set);
  CentredProblem problem(set, fit_intercept, penalty_factors);
  for (const bool last_resort : {false, true}) {
    if (last_resort) problem.allow_large_matrices();
    const RidgeSystem system(problem, alphas.back());
    if (system.form() != RidgeSystem::Form::none) return solve_system(problem, system, alphas);
    if (auto solutions = ConjugateGradient(problem, last_resort).solutions(alphas))
      return problem.fits(consecutive(problem.features()), std::move(*solutions));
  }
  throw ConvergenceError(join({set.data().caller, ": conjugate gradients did not converge at alpha ", alphas.back(),
                               "; standardise the features or raise alpha"}));
}

/// Alphas stop short of the denormal numbers.
inline constexpr double least_alpha = 1e-300;

/// From well above the largest eigenvalue of A' A, where the fit is nearly flat, to well below the least, where it is
/// nearly least squares.
inline AlphaRange ridge_alpha_range(const TrainingSet& set, bool fit_intercept) {
  constexpr double beyond = 100;
  prefer_moments(set);
  const CentredProblem problem(set, fit_intercept);
  const VectorXd lengths = select(problem.norms(), problem.varying());
  if (lengths.size() == 0) return {};
  const double unit = least_of(lengths);
  double eigenvalue = square(unit) / 100;
  const RidgeSystem system(problem, 0);
  if (system.form() != RidgeSystem::Form::none && system.size() > 0) {
    // The Frobenius norm of the inverse is close to its greatest eigenvalue, and the same for any order of the columns.
    MatrixXd inverse = invert_upper(view(system.factor(0).r));
    set_scaled(inverse.data(), unit, inverse.data(), inverse.size());
    const MatrixXd products = gram(inverse);
    eigenvalue = square(unit) / norm(products.data(), products.size());
  }
  return {.largest = beyond * dot(lengths, lengths), .least = std::max(eigenvalue / 1000, least_alpha)};
}

}  // namespace foldwise::detail
