#pragma once

#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>

namespace foldwise::detail {

/// The verdict on one solution, from correlations that were computed afresh for every feature.
struct Certificate {
  bool has_small_gap = false;
  bool has_violator = false;  ///< Whether moving some coefficient from zero would lower the objective.
  bool is_doubtful = false;   ///< Whether rounding error in the correlations could hide such a coefficient.
  Indices contenders = {};  ///< The features at zero whose correlation is near its bound: another minimum may use them.
};

/// Checks each solution against the duality gap, whose dual point is the residual, shrunk until it is feasible. The
/// ridge part counts as further rows of A. `correlations` is solutions x features, and `rss` has one per solution.
inline std::vector<Certificate> certify(const CentredProblem& problem, const ElasticNetPenalty& penalty,
                                        std::span<const double> alphas, const SolutionBlock& block,
                                        const MatrixXd& correlations, const VectorXd& rss) {
  const Index count = std::ssize(alphas);
  const double target_length = problem.target_length();
  VectorXd rounding_scale = filled(count, target_length);  // |y| + sum of |w[j]| |A[j]|
  for (Index k = 0; k < count; ++k) {
    for (Index i = 0; i < block.values.rows(); ++i)
      rounding_scale[k] += std::abs(block.values(i, k)) * problem.norms()[at(block.features, i)];
  }
  std::vector<Certificate> certificates(to_size(count));
  VectorXd shrink = filled(count, 1);
  VectorXd l1_terms = filled(count, 0);
  VectorXd alignments = filled(count, 0);
  VectorXd squares = rss;
  Index next_used = 0;
  for (const Index j : problem.varying()) {
    const bool is_used = next_used < block.values.rows() && at(block.features, next_used) == j;
    const double l1_unit = penalty.l1(j);
    const double unit_error = correlation_rounding * problem.norms()[j];
    for (Index k = 0; k < count; ++k) {
      const double l1 = at(alphas, k) * l1_unit;
      const double rounding_error = unit_error * rounding_scale[k];
      const double w = is_used ? block.values(next_used, k) : 0;
      double correlation = correlations(k, j);
      if (w != 0) {
        const double l2 = at(alphas, k) * penalty.l2(j);
        correlation -= l2 * w;
        squares[k] += l2 * w * w;
        l1_terms[k] += l1 * std::abs(w);
        alignments[k] += correlation * w;
      }
      const double steepness = penalty.steepness(correlation);
      if (steepness <= near_bound * l1 - rounding_error) continue;
      if (w == 0) at(certificates, k).contenders.push_back(j);
      if (steepness <= l1 - rounding_error) continue;
      if (steepness > l1 + rounding_error) shrink[k] = std::min(shrink[k], (l1 + rounding_error) / steepness);
      if (w != 0) continue;
      at(certificates, k).has_violator |= steepness > l1 + rounding_error;
      at(certificates, k).is_doubtful |= steepness <= l1 + rounding_error && rounding_error > 1e-6 * l1;
    }
    next_used += is_used ? 1 : 0;
  }
  for (Index k = 0; k < count; ++k) {
    const double gap = square(1 - shrink[k]) * squares[k] / 2 + l1_terms[k] - shrink[k] * alignments[k];
    const double allowed = penalty.settings().tolerance * square(target_length) / 2 +
                           correlation_rounding * target_length * rounding_scale[k];
    at(certificates, k).has_small_gap = gap <= allowed;
    at(certificates, k).is_doubtful |= rounding_scale[k] > 1e3 * target_length;
  }
  return certificates;
}

}  // namespace foldwise::detail
