#pragma once

#include <foldwise/solvers/alpha_band.hpp>
#include <foldwise/solvers/conjugate_gradient.hpp>
#include <foldwise/solvers/refinement.hpp>

namespace foldwise::detail {

/// Asks for the moments first where they will be needed, so that one pass over the rows also gives the means.
inline const TrainingSet& with_moments_if_suited(const TrainingSet& set) {
  if (set.suits_moments()) static_cast<void>(set.raw_moments());
  return set;
}

/// Whether the intercept is so small a difference of large terms that it has lost digits that the data determine.
inline bool intercept_cancels(const Problem& problem, const LinearFits& fits, Index column) {
  double terms = std::abs(fits.levels[column]);
  for (Index i = 0; i < fits.centre.size(); ++i) terms += std::abs(fits.centre[i] * fits.coefficients(i, column));
  const double spread = problem.norms()[problem.features() + column % problem.targets()] / std::sqrt(problem.weight());
  return terms > 64 * std::abs(fits.intercepts[column]) && terms > spread / 2;
}

/// Doubled precision costs a pass over the rows for each solution, so it goes where digits would otherwise be lost
/// and to problems too small for the cost to matter.
inline bool deserves_refinement(const Problem& problem, const RidgeSystem& system, const LinearFits& fits,
                                Index column) {
  if (system.form() == RidgeSystem::Form::dual) return false;
  const Index elements = problem.rows() * (system.size() + 1) * fits.size();
  if (problem.set().is_fold() || fits.size() > problem.targets())
    return system.error_rate() > 1e-10 && elements <= 4'000'000;
  if (problem.data().sparse() != nullptr && !problem.is_small(problem.rows(), system.size())) return false;
  return elements <= 20'000 || system.condition() > 200 || intercept_cancels(problem, fits, column);
}

inline LinearFits solve_system(const Problem& problem, const RidgeSystem& system, std::span<const double> alphas) {
  const Index targets = problem.targets();
  MatrixXd solutions(system.size(), std::ssize(alphas) * targets);
  for_each_band(system, alphas, 5, [&](Index first, Index count, const ShiftedFactor& factor, const AlphaBand* band) {
    const MatrixXd some =
        band != nullptr ? band->solutions(alphas.subspan(to_size(first), to_size(count))) : factor.solution();
    copy(some, view(solutions).column_range(first * targets, count * targets));
  });
  LinearFits fits = problem.fits(system.features(), system.coefficients(std::move(solutions)));
  for (Index column = 0; column < fits.size(); ++column) {
    if (!deserves_refinement(problem, system, fits, column)) continue;
    Refinement(problem, system, fits, column).run(system.factor(at(alphas, column / targets)));
  }
  return fits;
}

/// Minimises RSS + alpha |w|^2 for each of the descending `alphas`. At 0 it gives the minimum norm.
inline LinearFits ridge_path(const TrainingSet& set, bool fit_intercept, std::span<const double> alphas) {
  const Problem problem(with_moments_if_suited(set), fit_intercept);
  const RidgeSystem system(problem, alphas.back());
  if (system.form() != RidgeSystem::Form::none) return solve_system(problem, system, alphas);
  return problem.fits(consecutive(problem.features()), ConjugateGradient(problem).solutions(alphas));
}

}  // namespace foldwise::detail
