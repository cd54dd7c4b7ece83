#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <foldwise/core/compiler.hpp>
#include <foldwise/core/floating_point.hpp>
#include <initializer_list>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace foldwise {

/// It is `Eigen::Index`, unless EIGEN_DEFAULT_DENSE_INDEX_TYPE has changed that.
using Index = std::ptrdiff_t;

/// An `Eigen::VectorXd` that can also be written as a braced list or copied from a `std::vector<double>`.
struct Numbers : Eigen::VectorXd {
  Numbers() = default;
  Numbers(std::initializer_list<double> values) : Numbers(std::vector<double>(values)) {}
  Numbers(const std::vector<double>& values) : Eigen::VectorXd(std::ssize(values)) {
    std::copy(values.begin(), values.end(), data());
  }
  template <class Derived>
    requires(Derived::IsVectorAtCompileTime != 0)
  Numbers(const Eigen::DenseBase<Derived>& values) : Eigen::VectorXd(values.derived().template cast<double>()) {}

  friend bool operator==(const Numbers& a, const Numbers& b) {
    return std::equal(a.data(), a.data() + a.size(), b.data(), b.data() + b.size());
  }
};

/// Row weights, spelled out so that they cannot be mistaken for targets: `scaler.fit(X, Weights{w})`.
struct Weights {
  explicit Weights(Numbers weights) : values(std::move(weights)) {}
  operator const Numbers&() const { return values; }

  Numbers values;
};

namespace detail {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Indices = std::vector<Index>;
using IndexSpan = std::span<const Index>;

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Element `i` of a standard container, for Eigen's signed index type.
template <class Container>
constexpr decltype(auto) at(Container&& container, Index i) {
  return container[static_cast<std::size_t>(i)];
}

constexpr std::size_t to_size(Index i) { return static_cast<std::size_t>(i); }
constexpr double to_double(Index i) { return static_cast<double>(i); }
constexpr double square(double x) { return x * x; }
constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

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

}  // namespace detail
}  // namespace foldwise
