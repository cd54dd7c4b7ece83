#pragma once

#include <foldwise/detail/search/class_scores.hpp>
#include <foldwise/detail/search/folds.hpp>
#include <foldwise/selection/metrics.hpp>
#include <mutex>

namespace foldwise::detail {

/// What a metric's type declares.
struct MetricTraits {
  std::string name;  ///< The name of a pooled metric starts with "pooled ".
  bool higher_is_better = false;
  bool is_pooled = false;
  bool takes_weights = false;
  bool takes_squares = false;  ///< Whether `SquaredErrors` are all that it needs.
  bool needs_several_rows = false;
  bool needs_probabilities = false;
  bool needs_classes = false;
  bool is_for_labels = false;
  bool is_in_target_units = false;
  bool ranks_rows = false;
  bool is_built_in = false;
};

/// A metric with its type erased, which may be called from any thread.
class Scorer {
 public:
  /// Scorers of one search share a lock with their `sibling`, since they may hold the same metric.
  Scorer(MetricTraits traits, const Scorer* sibling)
      : traits_(std::move(traits)), mutex_(sibling != nullptr ? sibling->mutex_ : std::make_shared<std::mutex>()) {}
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  [[nodiscard]] const MetricTraits& traits() const { return traits_; }

  /// For one target. The outputs are finite, and the classes are empty unless they are needed.
  [[nodiscard]] virtual double score(const ClassifiedRows& rows) const = 0;
  [[nodiscard]] virtual double score(const SquaredErrors& sums) const = 0;
  /// Adds to each of `sums` the score of one prediction in a fold of one row.
  virtual void add_row_scores(double y, const double* weight, ConstView predictions, double* sums) const = 0;

 protected:
  [[nodiscard]] std::mutex& mutex() const { return *mutex_; }

 private:
  MetricTraits traits_;
  std::shared_ptr<std::mutex> mutex_;
};

template <class M>
const M* unpooled(const M* metric) {
  return metric;
}
template <class M>
const M* unpooled(const Pooled<M>* metric) {
  return &metric->metric;
}

template <class Given>
class ScorerFor final : public Scorer {
 public:
  /// Borrows `metric`.
  ScorerFor(const Given& metric, const Scorer* sibling) : Scorer(traits_of(), sibling), metric_(*unpooled(&metric)) {}

  [[nodiscard]] double score(const ClassifiedRows& rows) const override {
    const VectorXd& y = rows.y;
    const VectorXd* weights = rows.weights;
    if constexpr (ClassMetric<M>) {
      return metric_.score_classes(rows);
    } else if constexpr (RowMetric<M> || SquaredErrorMetric<M>) {
      return M::score(y.data(), rows.outputs.data, y.size(), weights);
    } else {
      const std::conditional_t<NeedsProbabilities<M>, MatrixXd, VectorXd> values = to_matrix(rows.outputs);
      std::unique_lock lock(mutex(), std::defer_lock);
      if (!ThreadSafe<M>) lock.lock();
      if constexpr (takes_vector_weights) {
        if (weights != nullptr) return metric_(y, values, *weights);
      } else if constexpr (takes_named_weights) {
        if (weights != nullptr) return metric_(y, values, Weights{*weights});
      }
      return metric_(y, values);
    }
  }

  [[nodiscard]] double score(const SquaredErrors& sums) const override {
    if constexpr (SquaredErrorMetric<M>) return M::from_squares(sums);
    return not_a_number;
  }

  void add_row_scores(double y, const double* weight, ConstView predictions, double* sums) const override {
    if constexpr (RowMetric<M>) {
      M::add_row_scores(y, predictions, sums);
    } else {
      const VectorXd observed = filled(1, y);
      const VectorXd weights = filled(1, weight != nullptr ? *weight : 1);
      for (Index k = 0; k < predictions.rows; ++k)
        sums[k] += score({observed, predictions.row_range(k, 1), {}, weight != nullptr ? &weights : nullptr});
    }
  }

 private:
  using M = std::remove_cvref_t<decltype(*unpooled(std::declval<const Given*>()))>;
  static constexpr bool takes_vector_weights =
      std::invocable<const M&, const VectorXd&, const VectorXd&, const VectorXd&>;
  static constexpr bool takes_named_weights = std::invocable<const M&, const VectorXd&, const VectorXd&, Weights>;

  static MetricTraits traits_of() {
    MetricTraits traits{.name = "score",
                        .higher_is_better = HigherIsBetter<M>,
                        .is_pooled = !std::same_as<Given, M>,
                        .takes_weights = takes_vector_weights || takes_named_weights,
                        .takes_squares = SquaredErrorMetric<M>,
                        .needs_several_rows = NeedsSeveralRows<M>,
                        .needs_probabilities = NeedsProbabilities<M>,
                        .needs_classes = NeedsProbabilities<M> || ClassMetric<M>,
                        .is_for_labels = NeedsProbabilities<M> || ClassMetric<M> || IsForLabels<M>,
                        .is_in_target_units = IsInTargetUnits<M>,
                        .ranks_rows = RanksRows<M>,
                        .is_built_in = OptsIn<M>};

    if constexpr (requires { std::string(M::name); }) traits.name = M::name;
    if (traits.is_pooled) traits.name.insert(0, "pooled ");
    return traits;
  }

  const M& metric_;
};

/// A metric, and the rows that it scores.
struct Scoring {
  std::unique_ptr<const Scorer> scorer;
  Side side = Side::test;
};

}  // namespace foldwise::detail
