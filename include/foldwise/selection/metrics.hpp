#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/search/built_in_metric.hpp>

namespace foldwise {

struct MeanSquaredError : detail::BuiltInMetric<MeanSquaredError> {
  static constexpr const char* name = "mean_squared_error";
  static double of_row(double y, double prediction) { return detail::square(y - prediction); }
  static double from_squares(const detail::SquaredErrors& sums) { return sums.residual / sums.weight; }
};

struct RootMeanSquaredError : detail::BuiltInMetric<RootMeanSquaredError> {
  static constexpr const char* name = "root_mean_squared_error";
  static constexpr bool is_in_target_units = true;
  /// On folds of one row it would silently be the mean absolute error.
  static constexpr bool needs_several_rows = true;
  static double from_squares(const detail::SquaredErrors& sums) { return std::sqrt(sums.residual / sums.weight); }
};

struct MeanAbsoluteError : detail::BuiltInMetric<MeanAbsoluteError> {
  static constexpr const char* name = "mean_absolute_error";
  static constexpr bool is_in_target_units = true;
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
  static constexpr bool is_for_labels = true;
  static double of_row(double y, double prediction) { return y == prediction ? 0 : 1; }
};

/// The share of right labels.
struct Accuracy : detail::BuiltInMetric<Accuracy> {
  static constexpr const char* name = "accuracy";
  static constexpr bool is_for_labels = true;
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
struct Pooled : detail::WrappedMetric<M> {
  static constexpr bool higher_is_better = detail::HigherIsBetter<M>;
};

template <Metric M>
[[nodiscard]] constexpr Pooled<M> pooled(M metric) {
  return {{std::move(metric)}};
}

/// A metric of which the greatest score is the best.
template <Metric M>
struct Maximised : detail::WrappedMetric<M> {
  static constexpr bool higher_is_better = true;
  static constexpr bool thread_safe = detail::ThreadSafe<M>;
  static constexpr bool needs_several_rows = detail::NeedsSeveralRows<M>;
};

/// Says of a function or a lambda that a search should seek its greatest value.
template <Metric M>
[[nodiscard]] constexpr auto higher_is_better(M metric) {
  if constexpr (detail::HigherIsBetter<M>) {
    return metric;
  } else if constexpr (requires { []<class Inner>(const Pooled<Inner>&) {}(metric); }) {
    return pooled(higher_is_better(std::move(metric.metric)));
  } else {
    return Maximised<M>{{std::move(metric)}};
  }
}

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/metrics.ipp>
#endif
