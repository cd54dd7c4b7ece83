#pragma once

#include <foldwise/detail/search/scorer.hpp>
#include <foldwise/selection/classification_metrics.hpp>
#include <tuple>

namespace foldwise::detail {

/// Stands for `zero_one_loss` if the predictions are labels, and for `mean_squared_error` otherwise.
struct DefaultMetric : MeanSquaredError {};

/// The default of whatever chooses among candidates: `log_loss` if they give probabilities, and otherwise as above.
/// A count of mistakes cannot tell a useful model of a rare class from a constant.
struct DefaultCriterion : MeanSquaredError {};

/// What the candidates' models give.
struct ModelOutputs {
  bool labels = false;
  bool probabilities = false;
};

/// The metric argument of a search: one metric, or a tuple of them.
template <class M>
struct MetricList {
  static constexpr bool is_tuple = false;
  static constexpr bool are_metrics = Metric<M>;
  static constexpr bool need_probabilities = NeedsProbabilities<M>;

  /// Borrows `metric`. `outputs` is asked only if a default metric has to be chosen.
  static void append(std::vector<Scoring>& scorings, const M& metric, Side side, Callback<ModelOutputs()> outputs) {
    if constexpr (std::same_as<M, DefaultCriterion>) {
      using LogLoss = ClassScore<LogLossRule>;
      if (outputs().probabilities) return MetricList<LogLoss>::append(scorings, log_loss, side, outputs);
      MetricList<DefaultMetric>::append(scorings, {}, side, outputs);
    } else if constexpr (!std::same_as<M, DefaultMetric>) {
      scorings.push_back(
          {std::make_unique<ScorerFor<M>>(metric, scorings.empty() ? nullptr : scorings.front().scorer.get()), side});
    } else if (outputs().labels) {
      MetricList<ZeroOneLoss>::append(scorings, zero_one_loss, side, outputs);
    } else {
      MetricList<MeanSquaredError>::append(scorings, mean_squared_error, side, outputs);
    }
  }
};

template <class... Ms>
struct MetricList<std::tuple<Ms...>> {
  static constexpr bool is_tuple = true;
  static constexpr bool are_metrics = sizeof...(Ms) > 0 && (Metric<Ms> && ...);
  static constexpr bool need_probabilities = (NeedsProbabilities<Ms> || ...);

  static void append(std::vector<Scoring>& scorings, const std::tuple<Ms...>& metrics, Side side,
                     Callback<ModelOutputs()> outputs) {
    std::apply([&](const Ms&... each) { (MetricList<Ms>::append(scorings, each, side, outputs), ...); }, metrics);
  }
};

}  // namespace foldwise::detail
