#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

/// A copy of the chosen rows, with the scalar type and storage order of `x`. A vector gives a column.
template <DenseData X>
auto take_rows(const X& x, IndexSpan rows) {
  const auto& plain = x.eval();
  if constexpr (VectorData<X>) {
    Eigen::Matrix<typename X::Scalar, Eigen::Dynamic, 1> result(std::ssize(rows));
    for (Index i = 0; i < result.size(); ++i) result[i] = plain(at(rows, i));
    return result;
  } else {
    constexpr int order = X::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor;
    Eigen::Matrix<typename X::Scalar, Eigen::Dynamic, Eigen::Dynamic, order> result(std::ssize(rows), x.cols());
    for (Index outer = 0; outer < result.outerSize(); ++outer) {
      for (Index inner = 0; inner < result.innerSize(); ++inner) {
        const Index i = X::IsRowMajor ? outer : inner;
        const Index j = X::IsRowMajor ? inner : outer;
        result(i, j) = plain(at(rows, i), j);
      }
    }
    return result;
  }
}

template <SparseData X>
auto take_rows(const X& x, IndexSpan rows) {
  using Matrix = Eigen::SparseMatrix<typename X::Scalar, X::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor,
                                     typename X::StorageIndex>;
  Eigen::SparseMatrix<typename X::Scalar, Eigen::RowMajor, typename X::StorageIndex> selection(std::ssize(rows),
                                                                                               x.rows());
  selection.reserve(std::ssize(rows));
  for (Index i = 0; i < selection.rows(); ++i) {
    selection.startVec(i);
    selection.insertBack(i, at(rows, i)) = 1;
  }
  selection.finalize();
  return Matrix(selection * x);
}

}  // namespace foldwise::detail
