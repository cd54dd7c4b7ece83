#pragma once

#include <foldwise/selection/metrics.hpp>
#include <foldwise/selection/score_table.hpp>
#include <foldwise/selection/scorer.hpp>
#include <tuple>

namespace foldwise::detail {

/// Stands for `zero_one_loss` if the predictions are labels, and for `mean_squared_error` otherwise.
struct DefaultMetric : MeanSquaredError {};

/// The metric argument of a search: one metric, or a tuple of them.
template <class M>
struct MetricList {
  static constexpr bool is_tuple = false;
  static constexpr bool are_metrics = Metric<M>;
  static constexpr bool need_probabilities = NeedsProbabilities<M>;

  /// Borrows `metric`. `are_labels` is asked only if the default metric has to be chosen.
  static void append(std::vector<Scoring>& scorings, const M& metric, Side side, Callback<bool()> are_labels) {
    if constexpr (!std::same_as<M, DefaultMetric>) {
      scorings.push_back(
          {std::make_unique<ScorerFor<M>>(metric, scorings.empty() ? nullptr : scorings.front().scorer.get()), side});
    } else if (are_labels()) {
      MetricList<ZeroOneLoss>::append(scorings, zero_one_loss, side, are_labels);
    } else {
      MetricList<MeanSquaredError>::append(scorings, mean_squared_error, side, are_labels);
    }
  }
};

template <class... Ms>
struct MetricList<std::tuple<Ms...>> {
  static constexpr bool is_tuple = true;
  static constexpr bool are_metrics = sizeof...(Ms) > 0 && (Metric<Ms> && ...);
  static constexpr bool need_probabilities = (NeedsProbabilities<Ms> || ...);

  static void append(std::vector<Scoring>& scorings, const std::tuple<Ms...>& metrics, Side side,
                     Callback<bool()> are_labels) {
    std::apply([&](const Ms&... each) { (MetricList<Ms>::append(scorings, each, side, are_labels), ...); }, metrics);
  }
};

}  // namespace foldwise::detail
