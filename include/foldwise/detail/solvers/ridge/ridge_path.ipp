#include <foldwise/detail/solvers/ridge/conjugate_gradient.hpp>
#include <foldwise/detail/solvers/ridge/direct_solution.hpp>
#include <foldwise/detail/solvers/ridge/ridge_path.hpp>
#include <foldwise/detail/solvers/ridge/small_ridge.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY LinearFits ridge_path(const TrainingSet& set, bool fit_intercept, std::span<const double> alphas,
                                     const SolveOptions& options, std::span<const double> penalty_factors) {
  if (alphas.size() == 1 && !ElasticNetSettings{.penalty_factors = penalty_factors}.has_factor(infinity)) {
    if (auto fits = SmallRidge::solve(set, fit_intercept, alphas.front())) return std::move(*fits);
  }
  prefer_moments(set);
  CentredProblem problem(set, fit_intercept, penalty_factors);
  /// A large sparse problem goes to conjugate gradients. If they fail, it is tried again with more memory and time.
  for (const bool last_resort : {false, true}) {
    if (last_resort) problem.allow_large_matrices();
    const RidgeSystem system(problem, alphas.back());
    if (system.form() != RidgeSystem::Form::none) return solve_system(problem, system, alphas, options.digits);
    MatrixXd solutions;
    if (ConjugateGradient(problem, last_resort).solve(alphas, solutions))
      return problem.fits(consecutive(problem.features()), std::move(solutions));
  }
  throw ConvergenceError(join({set.data().caller, ": conjugate gradients did not converge at alpha ", alphas.back(),
                               "; standardise the features or raise alpha"}));
}

FOLDWISE_ENTRY LinearFits DenseRidge::solve(const TrainingSet& set) const {
  check_non_negative(set.data().caller, "alpha", alpha);
  if (auto fits = SmallRidge::solve(set, fit_intercept, alpha)) return std::move(*fits);
  prefer_moments(set);
  const CentredProblem problem(set, fit_intercept);
  const RidgeSystem system(problem, alpha);
  return refined_fits(problem, system, {&alpha, 1}, system.factor(alpha).solution(), Digits::all);
}

FOLDWISE_ENTRY AlphaRange ridge_alpha_range(const TrainingSet& set, bool fit_intercept) {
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
