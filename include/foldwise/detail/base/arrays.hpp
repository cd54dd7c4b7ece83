#pragma once

#include <foldwise/detail/base/numbers.hpp>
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

/// One of `parts` runs of nearly equal length.
inline IndexSpan share_of(IndexSpan rows, Index part, Index parts) {
  const Index first = std::ssize(rows) * part / parts;
  return slice(rows, first, std::ssize(rows) * (part + 1) / parts - first);
}

/// first, first + 1, ..., first + count - 1.
Indices consecutive(Index count, Index first = 0);

/// Whether the indices are not empty, and each is one more than the one before.
bool is_run(IndexSpan indices);
VectorXd select(const VectorXd& values, IndexSpan indices);
Indices select(IndexSpan values, IndexSpan indices);

/// The positions of the values from the greatest to the least, with equal ones in their own order.
Indices descending_order(std::span<const double> values);

/// In options, empty weights mean none.
inline const VectorXd* optional_weights(const VectorXd& weights) { return weights.size() > 0 ? &weights : nullptr; }

inline std::span<const double> as_span(const VectorXd& values) { return {values.data(), to_size(values.size())}; }

double sum_of(const VectorXd& values);

/// There must be at least one value.
inline double least_of(const VectorXd& values) {
  return *std::min_element(values.data(), values.data() + values.size());
}

inline double greatest_of(const VectorXd& values) {
  return *std::max_element(values.data(), values.data() + values.size());
}

VectorXd square_roots(VectorXd values);

/// Does what `std::erase_if` does, for a small part of its compile time.
template <class Predicate>
void erase_where(Indices& values, const Predicate& is_unwanted) {
  std::size_t kept = 0;
  for (const Index value : values) {
    if (!is_unwanted(value)) values[kept++] = value;
  }
  values.resize(kept);
}

void sort_ascending(Indices& values);

/// Sorts the values and removes repeats.
void sort_distinct(Indices& values);

/// The position of the first of the `ascending` values that is not below `value`.
Index place_in(IndexSpan ascending, Index value);
bool is_in(IndexSpan ascending, Index value);

/// The inverse permutation.
Indices places_of(IndexSpan order);

/// The weighted sum of `term(row)`, over the rows that have any weight.
template <class Term>
double weighted_sum(Index rows, const VectorXd* weights, const Term& term) {
  double sum = 0;
  for (Index i = 0; i < rows; ++i)
    sum += weights == nullptr ? term(i) : ((*weights)[i] > 0 ? (*weights)[i] * term(i) : 0);
  return sum;
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/arrays.ipp>
#endif
