#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/data/source.hpp>

namespace foldwise::detail {

// Eigen 3.4 flags some indexed views as directly accessible without giving them `data()`.
template <class X>
concept InMemory = (X::Flags & Eigen::DirectAccessBit) != 0 && requires(const X& x) { x.data(); };

/// `VectorXd` for one target, and `MatrixXd` for several.
template <class Y>
using TargetsOf = std::conditional_t<VectorData<Y>, VectorXd, MatrixXd>;

/// `y` as exactly `VectorXd` or `MatrixXd`, by reference if it already is.
template <DenseData Y>
decltype(auto) as_targets(const Y& y) {
  if constexpr (std::same_as<Y, TargetsOf<Y>>) {
    return y;
  } else {
    return TargetsOf<Y>(y.template cast<double>());
  }
}

using SourcePtr = std::unique_ptr<const Source>;

/// Borrows `x`, unless it views `owned`.
template <class Scalar>
SourcePtr make_source(Strided<const Scalar> x, Eigen::MatrixX<Scalar> owned = {});

/// Borrows the arrays if their entries are in order, and otherwise keeps an ordered copy.
template <class Scalar, class StorageIndex>
SourcePtr make_source(SparseArrays<Scalar, StorageIndex> x);

/// Views `x` if its floats or doubles are in memory, and otherwise evaluates it once.
template <DenseData X>
SourcePtr source_of(const X& x) {
  using Scalar = OutputScalar<X>;
  if constexpr (std::same_as<typename X::Scalar, Scalar> && InMemory<X>) {
    return make_source(Strided<const Scalar>(x));
  } else {
    Eigen::MatrixX<Scalar> evaluated = x.template cast<Scalar>();
    const Strided<const Scalar> values(evaluated);
    return make_source(values, std::move(evaluated));
  }
}

template <SparseData X>
SourcePtr source_of(const X& x) {
  using Given = typename X::StorageIndex;
  using Stored = Eigen::Ref<const Eigen::SparseMatrix<typename X::Scalar, X::IsRowMajor ? Eigen::RowMajor : 0, Given>>;
  SparseArrays<OutputScalar<X>, std::conditional_t<sizeof(Given) <= 4, std::int32_t, std::int64_t>> arrays{
      x.rows(), x.cols(), X::IsRowMajor != 0};
  const Stored& stored = arrays.template keep<Stored>(x);
  const Index outers = stored.outerSize();
  arrays.point(arrays.starts, stored.outerIndexPtr(), outers + 1);
  arrays.point(arrays.counts, stored.innerNonZeroPtr(), outers);
  const Index entries = outers > 0 ? arrays.entries_of(outers - 1).second : 0;
  arrays.point(arrays.indices, stored.innerIndexPtr(), entries);
  arrays.point(arrays.values, stored.valuePtr(), entries);
  return make_source(std::move(arrays));
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/source_of.ipp>
#endif
