#pragma once

#include <concepts>
#include <foldwise/detail/base/arrays.hpp>
#include <type_traits>

namespace foldwise::detail {

/// A window on a matrix that someone else owns. Blocks and transposes keep this one type, unlike Eigen's
/// expressions, so the numerical code is compiled once.
template <class Scalar>
struct Strided {
  Scalar* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index row_step = 1;
  Index col_step = 0;

  Strided() = default;
  Strided(Scalar* first, Index row_count, Index col_count, Index to_next_row, Index to_next_col)
      : data(first), rows(row_count), cols(col_count), row_step(to_next_row), col_step(to_next_col) {}

  /// Views an Eigen object whose elements are in memory. A temporary lasts only for the call that it is passed to.
  template <class Matrix>
    requires(std::is_const_v<Scalar> || std::is_lvalue_reference_v<Matrix>) && requires(Matrix& matrix) {
      { matrix.data() } -> std::convertible_to<Scalar*>;
      matrix.rowStride();
    }
  Strided(Matrix&& matrix)  // NOLINT(bugprone-forwarding-reference-overload): a view has no rowStride()
      : Strided(matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(), matrix.colStride()) {}

  operator Strided<const Scalar>() const
    requires(!std::is_const_v<Scalar>)
  {
    return {data, rows, cols, row_step, col_step};
  }

  Scalar& operator()(Index i, Index j) const { return data[i * row_step + j * col_step]; }
  [[nodiscard]] Scalar* column(Index j) const { return data + j * col_step; }
  [[nodiscard]] Strided transposed() const { return {data, cols, rows, col_step, row_step}; }

  [[nodiscard]] Strided block(Index i, Index j, Index height, Index width) const {
    return {height > 0 && width > 0 ? &(*this)(i, j) : data, height, width, row_step, height > 0 ? col_step : 0};
  }
  [[nodiscard]] Strided row_range(Index first, Index count) const { return block(first, 0, count, cols); }
  [[nodiscard]] Strided column_range(Index first, Index count) const { return block(0, first, rows, count); }
};

using View = Strided<double>;
using ConstView = Strided<const double>;

inline ConstView view(const MatrixXd& matrix) { return matrix; }
inline ConstView view(const VectorXd& vector) { return vector; }
inline View view(MatrixXd& matrix) { return matrix; }
inline View view(VectorXd& vector) { return vector; }

/// An uninitialised matrix. A large one asks for huge pages, because faulting it in by ordinary pages can take
/// longer than computing its contents.
MatrixXd allocate(Index rows, Index cols);
void copy(ConstView from, View to);
MatrixXd to_matrix(ConstView from);
MatrixXd zeros(Index rows, Index cols);
VectorXd filled(Index size, double value);
MatrixXd select(ConstView from, IndexSpan rows, IndexSpan columns);
MatrixXd select_rows(ConstView from, IndexSpan rows);
MatrixXd select_columns(ConstView from, IndexSpan columns);

/// Makes a square matrix symmetric by overwriting its upper triangle.
void mirror_lower(View matrix);

/// Reusable space for one block, whose columns start on cache lines.
class Scratch {
 public:
  /// Invalidates the previous block. The contents are unspecified.
  View block(Index rows, Index cols);
  View zero_block(Index rows, Index cols);

 private:
  VectorXd storage_;
};

inline ConstView diagonal_of(ConstView square) {
  return {square.data, square.rows, 1, square.row_step + square.col_step, 0};
}

template <class Matrix>
void set_zero(Matrix& matrix) {
  std::fill_n(matrix.data(), matrix.size(), 0.0);
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/view.ipp>
#endif
