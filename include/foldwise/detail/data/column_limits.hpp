#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

inline constexpr double largest_value = 1e140;

inline std::string column_name(const Dataset& data, Index column) {
  return column < data.features() ? join({"feature ", column}) : "y";
}

/// `spread` is the root of a column's sum of squares about its mean. A value of X that is not finite shows here too.
inline void check_not_too_large(const Dataset& data, Index column, double spread, double mean) {
  if (spread < largest_value && std::abs(mean) < largest_value) return;
  data.x->check(data.caller);
  reject(data.caller, column_name(data, column),
         " is too large for its squares to stay finite; values, times the roots of their weights, must be below ",
         largest_value);
}

/// Throws unless the squares of each column's values, and of their differences, are far from both ends of the range
/// of doubles.
inline void check_range(const Dataset& data, const SquareSummary& summary) {
  for (Index j = 0; j < summary.columns(); ++j) {
    const double spread = std::sqrt(summary.scatter.values[j]);
    const double mean = std::abs(summary.centre.mean(j));
    check_not_too_large(data, j, spread, mean);
    const double size =
        std::max({spread, mean, std::abs(summary.centre.origin[j]), std::abs(summary.centre.offset[j])});
    if (size > 0 && spread < 1 / largest_value && size * epsilon < 1 / largest_value) {
      reject(data.caller, column_name(data, j),
             " is too small; unless it is all zero, its values must vary by more than ", 1 / largest_value);
    }
  }
}

}  // namespace foldwise::detail
