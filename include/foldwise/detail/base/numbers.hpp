#pragma once

#include <bit>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <limits>

namespace foldwise::detail {

/// The bits of an infinity, without the sign. Those of every NaN are greater, and those of every number less.
inline constexpr std::uint64_t infinity_bits = 0x7ff0'0000'0000'0000U;

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double infinity = std::bit_cast<double>(infinity_bits);
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// The tests for NaN and infinity read the bits. `std::isnan` and its kin are inline functions, of which the linker
// keeps one copy, and that may come from a file that was compiled with -ffast-math, where they are constants.
FOLDWISE_INLINE inline std::uint64_t magnitude_bits(double value) {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  const volatile double hidden = value;  // The compiler would otherwise take it to be finite.
  value = hidden;
#endif
  return std::bit_cast<std::uint64_t>(value) & 0x7fff'ffff'ffff'ffffU;
}
FOLDWISE_INLINE inline bool is_finite(double value) { return magnitude_bits(value) < infinity_bits; }
FOLDWISE_INLINE inline bool is_infinite(double value) { return magnitude_bits(value) == infinity_bits; }
FOLDWISE_INLINE inline bool is_nan(double value) { return magnitude_bits(value) > infinity_bits; }

constexpr std::size_t to_size(Index i) { return static_cast<std::size_t>(i); }
constexpr double to_double(Index i) { return static_cast<double>(i); }
constexpr double square(double x) { return x * x; }
constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

// The next two round a fraction of a count. A product that is whole but for rounding error, as 0.07 x 100 is, counts as
// whole. The error allowed is absolute, since the fraction may be a difference such as 1 - 0.93.

/// A positive fraction of a positive count gives at least 1.
inline Index share_rounded_up(double fraction, Index count) {
  const double share = fraction * to_double(count);
  return static_cast<Index>(std::ceil(std::max(share - 2 * epsilon * to_double(count), share / 2)));
}

inline Index share_rounded_down(double fraction, Index count) {
  return static_cast<Index>(std::floor((fraction + 2 * epsilon) * to_double(count)));
}

}  // namespace foldwise::detail
