#include <foldwise/detail/solvers/lasso/alpha_range.hpp>
#include <foldwise/detail/solvers/lasso/elastic_net_path.hpp>
#include <foldwise/detail/solvers/lasso/elastic_net_solver.hpp>
#include <foldwise/detail/solvers/ridge/ridge_path.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY LinearFits elastic_net_path(const TrainingSet& set, const ElasticNetSettings& settings,
                                           std::span<const double> alphas, const SolveOptions& options) {
  // Moments cost as much as p / 16 passes over the rows, or far less with the widest kernel, and a fit without them
  // takes a few passes per batch.
  const Index few_features = widest_kernel() == Kernel::avx512 ? 200 : 64;
  if (set.data().is_banded() || set.features() <= few_features + 24 * std::ssize(alphas)) prefer_moments(set);
  const CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  // With no penalty the solution need not be unique, and least squares chooses the minimum norm.
  auto penalised = alphas;
  while (!settings.positive && !penalised.empty() && penalised.back() == 0)
    penalised = penalised.first(penalised.size() - 1);
  if (penalised.empty()) return ridge_path(set, settings.fit_intercept, alphas, options, settings.penalty_factors);
  std::vector<SparseSolution> path = ElasticNetSolver(problem, settings).solve(penalised);
  if (path.size() < alphas.size()) {
    const LinearFits unpenalised =
        ridge_path(set, settings.fit_intercept, alphas.last(1), options, settings.penalty_factors);
    const double* w = unpenalised.coefficients.data();
    while (path.size() < alphas.size()) path.push_back({unpenalised.features, {w, w + unpenalised.features.size()}});
  }
  SolutionBlock block(path, problem.features());
  return problem.fits(std::move(block.features), std::move(block.values));
}

FOLDWISE_ENTRY AlphaRange elastic_net_alpha_range(const TrainingSet& set, const ElasticNetSettings& settings) {
  const CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  const ElasticNetPenalty penalty(problem, settings);
  ElasticNetSolver path(problem, settings);
  VectorXd correlations = path.target_correlations();
  if (settings.l1_ratio > 0 && settings.has_factor(0)) {
    // No correlation with a residual exceeds this alpha's bound, so only the unpenalised features are fitted at it.
    const auto bound = [&](Index j) { return problem.norms()[j] * problem.target_length(); };
    const double alpha = 2 * first_entry(problem, penalty, bound);
    const SolutionBlock block(path.solve({&alpha, 1}), problem.features());
    VectorXd rss;
    correlations = to_matrix(view(path.correlations(block, rss)).transposed());
    // Where those features fit y exactly, the residual is rounding error, and no other feature ever enters.
    for (const Index j : problem.varying()) {
      if (std::abs(correlations[j]) <= 1e-12 * bound(j)) correlations[j] = 0;
    }
  }
  AlphaRange range = l1_alpha_range(problem, penalty, 1, [&](Index j) { return penalty.steepness(correlations[j]); });
  range.probe = probe_below(range.least, problem, 1);
  // Sweeps are slow at a tiny alpha, whereas 0 goes to least squares.
  if (range.probe && settings.solver == LassoSolver::coordinate_descent) range.probe = 0;
  return range;
}

}  // namespace foldwise::detail
