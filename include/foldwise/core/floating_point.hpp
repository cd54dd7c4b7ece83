#pragma once

#include <bit>
#include <cstdint>
#include <foldwise/core/compiler.hpp>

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

}  // namespace foldwise::detail
