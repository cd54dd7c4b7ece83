#pragma once

#include <bit>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <limits>

// Tests for NaN and infinity. `std::isnan` and its kin are inline functions, of which the linker keeps one copy. That
// may come from another file that was compiled with -ffast-math, where they are constants. These read the bits instead.
namespace foldwise::detail {

/// The bits of an infinity, without the sign. Those of every NaN are greater, and those of every number less.
inline constexpr std::uint64_t infinity_bits = 0x7ff0'0000'0000'0000U;

constexpr std::uint64_t magnitude_bits(double value) {
  return std::bit_cast<std::uint64_t>(value) & 0x7fff'ffff'ffff'ffffU;
}

constexpr bool is_finite(double value) { return magnitude_bits(value) < infinity_bits; }
constexpr bool is_infinite(double value) { return magnitude_bits(value) == infinity_bits; }
constexpr bool is_nan(double value) { return magnitude_bits(value) > infinity_bits; }

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

constexpr std::size_t to_size(Index i) { return static_cast<std::size_t>(i); }

constexpr double to_double(Index i) { return static_cast<double>(i); }

constexpr double square(double x) { return x * x; }

constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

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
