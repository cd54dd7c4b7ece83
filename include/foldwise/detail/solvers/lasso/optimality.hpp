#pragma once

#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>
#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// Solutions side by side, over the features that any of them uses.
struct SolutionBlock {
  SolutionBlock(std::span<const SparseSolution> solutions, Index all_features) {
    Indices row_of(to_size(all_features), -1);
    for (const SparseSolution& solution : solutions) {
      for (const Index j : solution.features) at(row_of, j) = 0;
    }
    for (Index j = 0; j < all_features; ++j) {
      if (at(row_of, j) < 0) continue;
      at(row_of, j) = std::ssize(features);
      features.push_back(j);
    }
    values = zeros(std::ssize(features), std::ssize(solutions));
    for (Index k = 0; k < values.cols(); ++k) {
      const SparseSolution& solution = at(solutions, k);
      for (Index i = 0; i < solution.values.size(); ++i)
        values(at(row_of, at(solution.features, i)), k) = solution.values[i];
    }
  }

  Indices features;
  MatrixXd values;
};

/// What one solution's correlations, computed afresh for every feature, say about it.
struct Certificate {
  bool has_small_gap = false;
  /// Some feature at zero could descend.
  bool has_violator = false;
  /// The correlations are too coarse to tell whether the solution is the minimum.
  bool is_doubtful = false;
  /// The features at zero whose correlation is near its bound, which may therefore be in another minimum.
  Indices contenders = {};
};

/// Checks each solution against the duality gap, whose dual point is the residual, shrunk until it is feasible. The
/// ridge part counts as further rows of A. `correlations` is solutions x features, and `rss` has one per solution.
inline std::vector<Certificate> certify(const CentredProblem& problem, const ElasticNetPenalty& penalty,
                                        std::span<const double> alphas, const SolutionBlock& block,
                                        const MatrixXd& correlations, const VectorXd& rss) {
  const Index count = std::ssize(alphas);
  const double target_length = problem.norms()[problem.features()];
  VectorXd reach = filled(count, target_length);
  for (Index k = 0; k < count; ++k) {
    for (Index i = 0; i < block.values.rows(); ++i)
      reach[k] += std::abs(block.values(i, k)) * problem.norms()[at(block.features, i)];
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
    const double slack_unit = correlation_rounding * problem.norms()[j];
    for (Index k = 0; k < count; ++k) {
      const double l1 = at(alphas, k) * l1_unit;
      const double slack = slack_unit * reach[k];
      const double w = is_used ? block.values(next_used, k) : 0;
      double correlation = correlations(k, j);
      if (w != 0) {
        const double l2 = at(alphas, k) * penalty.l2(j);
        correlation -= l2 * w;
        squares[k] += l2 * w * w;
        l1_terms[k] += l1 * std::abs(w);
        alignments[k] += correlation * w;
      }
      const double draw = penalty.draw(correlation);
      if (draw <= near_bound * l1 - slack) continue;
      if (w == 0) at(certificates, k).contenders.push_back(j);
      if (draw <= l1 - slack) continue;
      if (draw > l1 + slack) shrink[k] = std::min(shrink[k], (l1 + slack) / draw);
      if (w != 0) continue;
      at(certificates, k).has_violator |= draw > l1 + slack;
      at(certificates, k).is_doubtful |= draw <= l1 + slack && slack > 1e-6 * l1;
    }
    next_used += is_used ? 1 : 0;
  }
  for (Index k = 0; k < count; ++k) {
    const double gap = square(1 - shrink[k]) * squares[k] / 2 + l1_terms[k] - shrink[k] * alignments[k];
    const double allowed =
        penalty.settings().tolerance * square(target_length) / 2 + correlation_rounding * target_length * reach[k];
    at(certificates, k).has_small_gap = gap <= allowed;
    at(certificates, k).is_doubtful |= reach[k] > 1e3 * target_length;
  }
  return certificates;
}

}  // namespace foldwise::detail
