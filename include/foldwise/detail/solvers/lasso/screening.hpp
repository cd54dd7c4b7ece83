#pragma once

#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// Guesses which features will be non-zero at the next few alphas. Between changes of support, correlations with the
/// residual are linear in alpha, so the last two solutions predict them. A wrong guess costs time, never accuracy.
class Screening {
 public:
  /// `correlations` are those of the target.
  Screening(const CentredProblem& problem, const ElasticNetPenalty& penalty, const VectorXd& correlations)
      : problem_(problem),
        penalty_(penalty),
        latest_(correlations),
        slopes_(filled(correlations.size(), 0)),
        is_candidate_(to_size(correlations.size()), 0) {}

  /// In ascending order, after `extend`.
  [[nodiscard]] const Indices& candidates() const { return candidates_; }

  /// Learns from the correlations, solutions x features, at a batch of `alphas`, of which the first `accepted` were
  /// right. Returns whether it found a violator that was not a candidate.
  bool observe(std::span<const double> alphas, const MatrixXd& correlations, Index accepted) {
    const Index last = std::ssize(alphas) - 1;
    const Index earlier = std::max<Index>(0, last - 2);
    const double run = at(alphas, last) - at(alphas, earlier);
    alpha_ = at(alphas, last);
    missed_.clear();
    for (const Index j : problem_.varying()) {
      latest_[j] = correlations(last, j);
      slopes_[j] = run < 0 ? (latest_[j] - correlations(earlier, j)) / run : 0;
      if (accepted <= last && is_missed(j, at(alphas, accepted), correlations(accepted, j))) {
        missed_.emplace_back(-penalty_.draw(correlations(accepted, j)) / (penalty_.l1(j) + tiny), j);
      }
    }
    return !missed_.empty();
  }

  /// Whether the correlations at `alpha`, a row, show a violator that is not a candidate.
  [[nodiscard]] bool misses(double alpha, ConstView correlations) const {
    return std::any_of(problem_.varying().begin(), problem_.varying().end(),
                       [&](Index j) { return is_missed(j, alpha, correlations(0, j)); });
  }

  /// Forgets the candidates other than `features`.
  void keep_only(IndexSpan features) {
    for (const Index j : candidates_) at(is_candidate_, j) = 0;
    for (const Index j : features) at(is_candidate_, j) = 1;
    candidates_.assign(features.begin(), features.end());
  }

  /// Adds up to `most` of the features that were missed, and as many that are likely to be non-zero at `alpha`.
  void extend(double alpha, Index most) {
    constexpr double margin = 0.8;
    admit(missed_, most);
    Ranking likely;
    for (const Index j : problem_.varying()) {
      const double draw = penalty_.draw(latest_[j] + slopes_[j] * (alpha - alpha_));
      if (at(is_candidate_, j) == 0 && draw >= margin * alpha * penalty_.l1(j))
        likely.emplace_back(-draw / (penalty_.l1(j) + tiny), j);
    }
    admit(likely, most);
    candidates_.clear();
    for (const Index j : problem_.varying()) {
      if (at(is_candidate_, j) != 0) candidates_.push_back(j);
    }
  }

  void admit_all() { keep_only(problem_.varying()); }

 private:
  using Ranking = std::vector<std::pair<double, Index>>;
  static constexpr double tiny = 1e-100;

  [[nodiscard]] bool is_missed(Index j, double alpha, double correlation) const {
    return at(is_candidate_, j) == 0 && penalty_.draw(correlation) > alpha * penalty_.l1(j);
  }

  void admit(Ranking& ranking, Index most) {
    if (std::ssize(ranking) > most) std::sort(ranking.begin(), ranking.end());
    for (Index i = 0; i < std::min(most, std::ssize(ranking)); ++i) at(is_candidate_, at(ranking, i).second) = 1;
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;
  double alpha_ = 0;
  VectorXd latest_;
  VectorXd slopes_;
  Ranking missed_;
  std::vector<char> is_candidate_;
  Indices candidates_;
};

}  // namespace foldwise::detail
