#pragma once

#include <array>
#include <cmath>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

// In place of Eigen's reductions, which cost compile time, round differently under each -march, and under AVX-512 make
// g++ 12 warn about its own intrinsics.

FOLDWISE_OUT_OF_LINE inline double sum_of(const VectorXd& values) {
  std::array<double, 4> sums{};
  Index i = 0;
  for (; i + 4 <= values.size(); i += 4) {
    for (Index k = 0; k < 4; ++k) at(sums, k) += values[i + k];
  }
  for (; i < values.size(); ++i) sums[0] += values[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// For these two there is at least one value.
inline double least_of(const VectorXd& values) {
  return *std::min_element(values.data(), values.data() + values.size());
}
inline double greatest_of(const VectorXd& values) {
  return *std::max_element(values.data(), values.data() + values.size());
}

FOLDWISE_OUT_OF_LINE inline VectorXd square_roots(VectorXd values) {
  for (double& value : std::span(values.data(), to_size(values.size()))) value = std::sqrt(value);
  return values;
}

}  // namespace foldwise::detail
