#pragma once

#include <foldwise/solvers/elastic_net_path.hpp>

namespace foldwise {

/// The alphas over which a model changes on some data: `largest`, down to `largest` times `min_ratio`.
struct AlphaRange {
  double largest = 1;
  double min_ratio = 1e-3;
};

namespace detail {

/// From well above the largest eigenvalue of A' A, where the fit is nearly flat, to well below the least, where it is
/// nearly least squares.
inline AlphaRange ridge_alpha_range(const TrainingSet& set, bool fit_intercept) {
  constexpr double beyond = 100;
  prefer_moments(set);
  const Problem problem(set, fit_intercept);
  const VectorXd lengths = select(problem.norms(), problem.varying());
  if (lengths.size() == 0) return {};
  const double trace = dot(lengths, lengths);
  double least = square(least_of(lengths)) / 100;
  const RidgeSystem system(problem, 0);
  if (system.form() != RidgeSystem::Form::none && system.size() > 0)
    least = 100 * least / inverse_gram_norm(view(system.factor(0).r), filled(system.size(), least_of(lengths)));
  return {.largest = beyond * trace, .min_ratio = std::max(least / trace / square(beyond) / 10, 1e-150)};
}

/// The alpha at which the first penalised coefficient leaves zero, given how strongly each is drawn away from it.
inline double first_entry(const Problem& problem, const SparsePenalty& penalty, Callback<double(Index)> draw) {
  double alpha = 0;
  for (const Index j : problem.varying()) alpha = penalty.l1(j) > 0 ? std::max(alpha, draw(j) / penalty.l1(j)) : alpha;
  return alpha;
}

inline AlphaRange l1_alpha_range(const Problem& problem, const SparsePenalty& penalty, Callback<double(Index)> draw) {
  const double largest = first_entry(problem, penalty, draw);
  return {.largest = largest > 0 ? largest : 1, .min_ratio = problem.is_wide() ? 1e-2 : 1e-3};
}
inline AlphaRange elastic_net_alpha_range(const TrainingSet& set, const ElasticNetSettings& settings) {
  // Without an l1 part no alpha gives zeros; this one makes the coefficients small.
  constexpr double least_l1_ratio = 1e-3;
  ElasticNetSettings l1_only = settings;
  l1_only.l1_ratio = std::max(settings.l1_ratio, least_l1_ratio);
  const Problem problem(set, settings.fit_intercept);
  const SparsePenalty penalty(problem, l1_only);
  ElasticNetPath path(problem, l1_only);
  VectorXd correlations = path.target_correlations();
  if (std::find(settings.penalty_factors.begin(), settings.penalty_factors.end(), 0.0) !=
      settings.penalty_factors.end()) {
    // No correlation with a residual exceeds this alpha's bound, so only the unpenalised features are fitted at it.
    const double alpha = 2 * first_entry(problem, penalty, [&](Index j) {
                           return problem.norms()[j] * problem.norms()[problem.features()];
                         });
    correlations = to_matrix(
        view(path.correlations(SolutionBlock(path.solve({&alpha, 1}), problem.features())).first).transposed());
  }
  return l1_alpha_range(problem, penalty, [&](Index j) { return penalty.draw(correlations[j]); });
}

}  // namespace detail
}  // namespace foldwise
