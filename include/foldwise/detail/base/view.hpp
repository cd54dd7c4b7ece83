#pragma once

#include <concepts>
#include <foldwise/detail/base/arrays.hpp>
#include <memory>
#include <type_traits>

#if defined(__linux__)
#include <sys/mman.h>
#endif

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
FOLDWISE_OUT_OF_LINE inline MatrixXd allocate(Index rows, Index cols) {
  MatrixXd matrix(rows, cols);
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  void* start = matrix.data();
  std::size_t bytes = to_size(matrix.size()) * sizeof(double);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
  return matrix;
}

FOLDWISE_OUT_OF_LINE inline void copy(ConstView from, View to) {
  if (from.row_step == 1 && to.row_step == 1) {
    for (Index j = 0; j < from.cols && from.rows > 0; ++j) std::copy_n(from.column(j), from.rows, to.column(j));
    return;
  }
  // Runs of rows are short enough that a transposing copy reuses the cache lines that it reads.
  constexpr Index run = 32;
  for (Index first = 0; first < from.rows; first += run) {
    for (Index j = 0; j < from.cols; ++j) {
      for (Index i = first; i < std::min(first + run, from.rows); ++i) to(i, j) = from(i, j);
    }
  }
}

FOLDWISE_OUT_OF_LINE inline MatrixXd to_matrix(ConstView from) {
  MatrixXd matrix = allocate(from.rows, from.cols);
  copy(from, matrix);
  return matrix;
}

FOLDWISE_OUT_OF_LINE inline MatrixXd zeros(Index rows, Index cols) {
  MatrixXd matrix = allocate(rows, cols);
  std::fill_n(matrix.data(), matrix.size(), 0.0);
  return matrix;
}

FOLDWISE_OUT_OF_LINE inline VectorXd filled(Index size, double value) {
  VectorXd vector(size);
  std::fill_n(vector.data(), size, value);
  return vector;
}

FOLDWISE_OUT_OF_LINE inline MatrixXd select(ConstView from, IndexSpan rows, IndexSpan columns) {
  MatrixXd selected(std::ssize(rows), std::ssize(columns));
  for (Index j = 0; j < selected.cols(); ++j) {
    for (Index i = 0; i < selected.rows(); ++i) selected(i, j) = from(at(rows, i), at(columns, j));
  }
  return selected;
}

FOLDWISE_OUT_OF_LINE inline MatrixXd select_rows(ConstView from, IndexSpan rows) {
  return select(from, rows, consecutive(from.cols));
}

FOLDWISE_OUT_OF_LINE inline MatrixXd select_columns(ConstView from, IndexSpan columns) {
  MatrixXd selected(from.rows, std::ssize(columns));
  for (Index j = 0; j < selected.cols(); ++j)
    copy(from.column_range(at(columns, j), 1), view(selected).column_range(j, 1));
  return selected;
}

/// Makes a square matrix symmetric by overwriting its upper triangle.
FOLDWISE_OUT_OF_LINE inline void mirror_lower(View matrix) {
  constexpr Index run = 32;
  for (Index first = 0; first < matrix.rows; first += run) {
    for (Index j = first; j < matrix.cols; ++j) {
      for (Index i = first; i < std::min(first + run, j); ++i) matrix(i, j) = matrix(j, i);
    }
  }
}

/// Reusable space for one block, whose columns start on cache lines.
class Scratch {
 public:
  /// Invalidates the previous block. The contents are unspecified.
  FOLDWISE_OUT_OF_LINE View block(Index rows, Index cols) {
    constexpr Index line = 8;
    // An odd number of lines per column spreads the columns over all the sets of the cache.
    const Index step = line * (divide_up(rows, line) | 1);
    if (storage_.size() < step * cols + line) storage_.resize(step * cols + line);
    void* start = storage_.data();
    std::size_t bytes = to_size(storage_.size()) * sizeof(double);
    return {static_cast<double*>(std::align(line * sizeof(double), 0, start, bytes)), rows, cols, 1, step};
  }

  FOLDWISE_OUT_OF_LINE View zero_block(Index rows, Index cols) {
    const View result = block(rows, cols);
    std::fill_n(result.data, result.col_step * cols, 0.0);
    return result;
  }

 private:
  VectorXd storage_;
};

}  // namespace foldwise::detail
