#pragma once

#include <cmath>
#include <foldwise/core/types.hpp>

// A fraction of a count, as a whole number. A product that is whole but for rounding, as 0.07 x 100 is, counts as
// whole.
namespace foldwise::detail {

/// The error that a fraction may have. It is absolute, since the fraction may be a difference such as 1 - 0.93.
inline constexpr double fraction_rounding = 2 * epsilon;

/// A positive fraction of a positive count gives at least 1.
inline Index share_rounded_up(double fraction, Index count) {
  const double share = fraction * to_double(count);
  return static_cast<Index>(std::ceil(std::max(share - fraction_rounding * to_double(count), share / 2)));
}

inline Index share_rounded_down(double fraction, Index count) {
  return static_cast<Index>(std::floor((fraction + fraction_rounding) * to_double(count)));
}

}  // namespace foldwise::detail
