#pragma once

#include <foldwise/detail/data/source.hpp>

namespace foldwise {
namespace detail {

/// Weighted sums over the scored rows, for one target.
struct SquaredErrors {
  double weight = 0;
  double residual = 0;
  double total = 0;  ///< About the target's own mean.
};

/// A metric that needs no more than `SquaredErrors`, which a search gets from moments.
template <class M>
concept SquaredErrorMetric = OptsIn<M> && requires(SquaredErrors sums) { M::from_squares(sums); };

/// A metric that is the weighted mean of one value per row.
template <class M>
concept RowMetric = OptsIn<M> && requires(double value) { M::of_row(value, value); };

template <class M>
concept HigherIsBetter = M::higher_is_better;

template <class M>
concept NeedsSeveralRows = M::needs_several_rows;

template <class M>
concept NeedsProbabilities = M::needs_probabilities;

/// A metric that compares the rows with one another, as the area under the ROC curve does.
template <class M>
concept RanksRows = M::ranks_rows;

/// The weighted sum of `term(row)`, over the rows that have any weight.
template <class Term>
double weighted_sum(Index rows, const VectorXd* weights, const Term& term) {
  double sum = 0;
  for (Index i = 0; i < rows; ++i)
    sum += weights == nullptr ? term(i) : ((*weights)[i] > 0 ? (*weights)[i] * term(i) : 0);
  return sum;
}

/// The predictions should have `columns` columns.
inline void check_scored(std::string_view caller, ConstView y, ConstView predictions, Index columns,
                         const VectorXd* weights) {
  if (y.rows != predictions.rows || columns != predictions.cols) {
    reject(caller, "y is ", y.rows, " x ", y.cols, " but predictions is ", predictions.rows, " x ", predictions.cols);
  }
  if (y.rows == 0 || y.cols == 0) reject(caller, "y is empty; there is nothing to score");
  check_finite(caller, "y", y);
  check_finite(caller, "predictions", predictions);
  if (weights != nullptr) check_weights(caller, *weights, y.rows);
}

/// Checks the arguments of `Derived`, and averages it over the targets.
template <class Derived>
class BuiltInMetric {
 public:
  using fast_paths_of = Derived;
  static constexpr bool thread_safe = true;

  template <DenseData Y, DenseData P>
  double operator()(const Y& y, const P& predictions) const {
    return checked_score(as_targets(y), as_targets(predictions), nullptr);
  }

  template <DenseData Y, DenseData P>
  double operator()(const Y& y, const P& predictions, const Numbers& weights) const {
    return checked_score(as_targets(y), as_targets(predictions), &weights);
  }

  /// For one target, whose arguments are known to be sound.
  static double score(const double* y, const double* predictions, Index rows, const VectorXd* weights) {
    const double weight = weights != nullptr ? sum_of(*weights) : to_double(rows);
    if constexpr (RowMetric<Derived>) {
      return weighted_sum(rows, weights, [=](Index i) { return Derived::of_row(y[i], predictions[i]); }) / weight;
    } else {
      const double origin =
          y[weights != nullptr ? std::max_element(weights->data(), weights->data() + rows) - weights->data() : 0];
      const double offset = weighted_sum(rows, weights, [=](Index i) { return y[i] - origin; }) / weight;
      return Derived::from_squares(
          {.weight = weight,
           .residual = weighted_sum(rows, weights, [=](Index i) { return square(y[i] - predictions[i]); }),
           .total = weighted_sum(rows, weights, [=](Index i) { return square((y[i] - origin) - offset); })});
    }
  }

 private:
  static double checked_score(ConstView y, ConstView predictions, const VectorXd* weights) {
    check_scored(Derived::name, y, predictions, y.cols, weights);
    double sum = 0;
    for (Index t = 0; t < y.cols; ++t) sum += score(y.column(t), predictions.column(t), y.rows, weights);
    return sum / to_double(y.cols);
  }
};

}  // namespace detail

struct MeanSquaredError : detail::BuiltInMetric<MeanSquaredError> {
  static constexpr const char* name = "mean_squared_error";
  static double of_row(double y, double prediction) { return detail::square(y - prediction); }
  static double from_squares(const detail::SquaredErrors& sums) { return sums.residual / sums.weight; }
};

struct RootMeanSquaredError : detail::BuiltInMetric<RootMeanSquaredError> {
  static constexpr const char* name = "root_mean_squared_error";
  /// On folds of one row it would silently be the mean absolute error.
  static constexpr bool needs_several_rows = true;
  static double from_squares(const detail::SquaredErrors& sums) { return std::sqrt(sums.residual / sums.weight); }
};

struct MeanAbsoluteError : detail::BuiltInMetric<MeanAbsoluteError> {
  static constexpr const char* name = "mean_absolute_error";
  static double of_row(double y, double prediction) { return std::abs(y - prediction); }
};

/// 1 - RSS / TSS. It is not defined for a constant y.
struct R2Score : detail::BuiltInMetric<R2Score> {
  static constexpr const char* name = "r2_score";
  static constexpr bool higher_is_better = true;
  static constexpr bool needs_several_rows = true;
  static double from_squares(const detail::SquaredErrors& sums) {
    if (sums.total == 0)
      detail::reject(name,
                     "y is constant over the scored rows, so R^2 is undefined; across folds, use pooled(r2_score)");
    return 1 - sums.residual / sums.total;
  }
};

/// The share of wrong labels.
struct ZeroOneLoss : detail::BuiltInMetric<ZeroOneLoss> {
  static constexpr const char* name = "zero_one_loss";
  static double of_row(double y, double prediction) { return y == prediction ? 0 : 1; }
};

/// The share of right labels.
struct Accuracy : detail::BuiltInMetric<Accuracy> {
  static constexpr const char* name = "accuracy";
  static constexpr bool higher_is_better = true;
  static double of_row(double y, double prediction) { return y == prediction ? 1 : 0; }
};

inline constexpr MeanSquaredError mean_squared_error{};
inline constexpr RootMeanSquaredError root_mean_squared_error{};
inline constexpr MeanAbsoluteError mean_absolute_error{};
inline constexpr R2Score r2_score{};
inline constexpr ZeroOneLoss zero_one_loss{};
inline constexpr Accuracy accuracy{};

/// A metric that is applied once, to all out-of-fold predictions together.
template <Metric M>
struct Pooled {
  static constexpr bool higher_is_better = detail::HigherIsBetter<M>;

  static constexpr bool needs_probabilities = detail::NeedsProbabilities<M>;

  M metric;

  template <class... Arguments>
    requires std::invocable<const M&, const Arguments&...>
  double operator()(const Arguments&... arguments) const {
    return metric(arguments...);
  }
};

template <Metric M>
[[nodiscard]] constexpr Pooled<M> pooled(M metric) {
  return {std::move(metric)};
}

/// A metric of which the greatest score is the best.
template <Metric M>
struct Maximised {
  static constexpr bool higher_is_better = true;
  static constexpr bool thread_safe = detail::ThreadSafe<M>;
  static constexpr bool needs_several_rows = detail::NeedsSeveralRows<M>;
  static constexpr bool needs_probabilities = detail::NeedsProbabilities<M>;

  M metric;

  template <class... Arguments>
    requires std::invocable<const M&, const Arguments&...>
  double operator()(const Arguments&... arguments) const {
    return metric(arguments...);
  }
};

/// Says of a function or a lambda that a search should seek its greatest value.
template <Metric M>
[[nodiscard]] constexpr auto higher_is_better(M metric) {
  if constexpr (detail::HigherIsBetter<M>) {
    return metric;
  } else if constexpr (requires { []<class Inner>(const Pooled<Inner>&) {}(metric); }) {
    return pooled(higher_is_better(std::move(metric.metric)));
  } else {
    return Maximised<M>{std::move(metric)};
  }
}

}  // namespace foldwise
