#pragma once

#include <foldwise/detail/data/summary.hpp>

namespace foldwise {

/// The weighted mean and variance of each feature over some rows.
class ColumnSummary {
 public:
  /// `summary` may have further columns, after the features.
  ColumnSummary(detail::SquareSummary summary, Index features)
      : summary_(std::move(summary)),
        features_(features),

        rounding_factor_(std::sqrt(std::clamp(2 * (1 - summary_.centre.heaviest / weight()), 0.0, 1.0))) {}

  [[nodiscard]] Index size() const { return features_; }
  [[nodiscard]] double weight() const { return summary_.centre.weight; }
  [[nodiscard]] double mean(Index j) const { return summary_.centre.mean(j); }
  /// The population variance.
  [[nodiscard]] double variance(Index j) const { return summary_.scatter.values[j] / weight(); }
  /// A bound on the typical error that rounding to double left in a value.
  [[nodiscard]] double rounding(Index j) const {
    return detail::epsilon * std::max(rounding_factor_ * std::abs(mean(j)), std::sqrt(variance(j)));
  }
  /// Whether the column varies by no more than rounding.
  [[nodiscard]] bool is_constant(Index j) const { return std::sqrt(variance(j)) <= rounding(j) / 2; }

  [[nodiscard]] const detail::SquareSummary& sums() const { return summary_; }

 private:
  detail::SquareSummary summary_;
  Index features_;

  double rounding_factor_;  ///< It is near 0 if one row has nearly all the weight, since centring cancels its error.
};

}  // namespace foldwise
