#pragma once

#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// Guesses which features will be non-zero at the next few alphas. A path calls `extend`, solves a batch of alphas on
/// the `candidates`, and passes the correlations of all the features to `observe`. Between changes of support they are
/// linear in alpha, so two solutions predict them. A wrong guess costs time, never accuracy.
class Screening {
 public:
  /// `correlations` are those with the residual of the empty model.
  Screening(const CentredProblem& problem, const ElasticNetPenalty& penalty, const VectorXd& correlations)
      : problem_(problem),
        penalty_(penalty),
        latest_(correlations),
        slopes_(filled(correlations.size(), 0)),
        is_candidate_(to_size(correlations.size()), 0) {}

  /// The features to solve for, in ascending order.
  [[nodiscard]] const Indices& candidates() const { return candidates_; }

  /// Adds up to `most` of the features that the last batch missed, and as many that are likely to enter by `alpha`.
  void extend(double alpha, Index most) {
    constexpr double margin = 0.8;  // the prediction is rough, so a feature counts as likely at this share of its bound
    admit(missed_, missed_correlations_, most);
    VectorXd predicted(latest_.size());
    for (const Index j : problem_.varying()) predicted[j] = latest_[j] + slopes_[j] * (alpha - alpha_);
    Indices likely = problem_.varying();
    erase_where(likely, [&](Index j) {
      return is_candidate(j) || !(penalty_.steepness(predicted[j]) >= margin * alpha * penalty_.l1(j));
    });
    admit(likely, predicted, most);
    candidates_ = problem_.varying();
    erase_where(candidates_, [&](Index j) { return !is_candidate(j); });
  }

  /// Returns the features that are not candidates, but whose `correlations`, a row, exceed their bound at `alpha`.
  [[nodiscard]] Indices missed(double alpha, ConstView correlations) const {
    Indices features;
    for (const Index j : problem_.varying()) {
      if (!is_candidate(j) && penalty_.steepness(correlations(0, j)) > alpha * penalty_.l1(j)) features.push_back(j);
    }
    return features;
  }

  /// Learns from the `correlations`, solutions x features, of a batch whose first `accepted` solutions were right. If
  /// all were, only the last one's `support` stays a candidate. Returns whether a missed feature caused the failure.
  bool observe(std::span<const double> alphas, ConstView correlations, Index accepted, IndexSpan support) {
    const Index last = std::ssize(alphas) - 1;
    const Index earlier = std::max<Index>(0, last - 2);
    const double run = at(alphas, last) - at(alphas, earlier);
    alpha_ = at(alphas, last);
    for (const Index j : problem_.varying()) {
      latest_[j] = correlations(last, j);
      slopes_[j] = run < 0 ? (latest_[j] - correlations(earlier, j)) / run : 0;
    }
    if (accepted <= last) {
      missed_ = missed(at(alphas, accepted), correlations.row_range(accepted, 1));
      missed_correlations_ = to_matrix(correlations.row_range(accepted, 1).transposed());
      return !missed_.empty();
    }
    missed_.clear();
    for (const Index j : candidates_) at(is_candidate_, j) = 0;
    for (const Index j : support) at(is_candidate_, j) = 1;
    candidates_.assign(support.begin(), support.end());
    return false;
  }

 private:
  [[nodiscard]] bool is_candidate(Index j) const { return at(is_candidate_, j) != 0; }

  /// Makes candidates of the `most` of the `features` whose correlations are greatest relative to their penalties.
  void admit(const Indices& features, const VectorXd& correlations, Index most) {
    std::vector<double> ratios;
    for (const Index j : features) ratios.push_back(penalty_.steepness(correlations[j]) / (penalty_.l1(j) + 1e-100));
    const Indices order = descending_order(ratios);
    for (const Index k : slice(order, 0, most)) at(is_candidate_, at(features, k)) = 1;
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;
  double alpha_ = 0;
  VectorXd latest_;  ///< The correlations at `alpha_`.
  VectorXd slopes_;  ///< Their derivatives with respect to alpha.
  Indices missed_;
  VectorXd missed_correlations_;
  std::vector<char> is_candidate_;
  Indices candidates_;
};

}  // namespace foldwise::detail
