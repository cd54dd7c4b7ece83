#pragma once

#include <array>
#include <foldwise/detail/base/compiler.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <numeric>
#include <span>

namespace foldwise::detail {

using Eigen::MatrixXd;

using Eigen::VectorXd;

using Indices = std::vector<Index>;

using IndexSpan = std::span<const Index>;

/// Element `i` of a standard container, for Eigen's signed index type.
template <class Container>
constexpr decltype(auto) at(Container&& container, Index i) {
  return container[static_cast<std::size_t>(i)];
}

/// At most `count` indices, from position `first`.
inline IndexSpan slice(IndexSpan indices, Index first, Index count) {
  return indices.subspan(to_size(first), to_size(std::min(count, std::ssize(indices) - first)));
}

/// first, first + 1, ..., first + count - 1.
FOLDWISE_OUT_OF_LINE inline Indices consecutive(Index count, Index first = 0) {
  Indices indices(to_size(count));
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

/// Whether there are some, and they are `consecutive`.
inline bool is_run(IndexSpan indices) {
  Index mismatches = 0;
  for (Index i = 0; i < std::ssize(indices); ++i) mismatches |= at(indices, i) - indices.front() - i;
  return mismatches == 0 && !indices.empty();
}

FOLDWISE_OUT_OF_LINE inline VectorXd select(const VectorXd& values, IndexSpan indices) {
  VectorXd selected(std::ssize(indices));
  for (Index i = 0; i < selected.size(); ++i) selected[i] = values[at(indices, i)];
  return selected;
}

FOLDWISE_OUT_OF_LINE inline Indices select(IndexSpan values, IndexSpan indices) {
  Indices selected(indices.size());
  for (Index i = 0; i < std::ssize(indices); ++i) at(selected, i) = at(values, at(indices, i));
  return selected;
}

/// The positions of the values from the greatest to the least, with equal ones in their own order.
FOLDWISE_OUT_OF_LINE inline Indices descending_order(std::span<const double> values) {
  Indices order = consecutive(std::ssize(values));
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return at(values, a) != at(values, b) ? at(values, a) > at(values, b) : a < b; });
  return order;
}

/// In options, empty weights mean none.
inline const VectorXd* optional_weights(const VectorXd& weights) { return weights.size() > 0 ? &weights : nullptr; }

inline std::span<const double> as_span(const VectorXd& values) { return {values.data(), to_size(values.size())}; }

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
