#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <foldwise/detail/base/compiler.hpp>
#include <foldwise/detail/base/link_guard.hpp>
#include <initializer_list>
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

/// The working memory, in bytes, that a call may plan for unless `Options::memory_limit` says otherwise: 16 GiB.
inline constexpr std::uint64_t default_memory_limit = std::uint64_t{16} << 30U;

}  // namespace foldwise
