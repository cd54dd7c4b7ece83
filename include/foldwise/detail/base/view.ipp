#include <foldwise/detail/base/view.hpp>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace foldwise::detail {

FOLDWISE_ENTRY MatrixXd allocate(Index rows, Index cols) {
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

FOLDWISE_ENTRY void copy(ConstView from, View to) {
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

FOLDWISE_ENTRY MatrixXd to_matrix(ConstView from) {
  MatrixXd matrix = allocate(from.rows, from.cols);
  copy(from, matrix);
  return matrix;
}

FOLDWISE_ENTRY MatrixXd zeros(Index rows, Index cols) {
  MatrixXd matrix = allocate(rows, cols);
  std::fill_n(matrix.data(), matrix.size(), 0.0);
  return matrix;
}

FOLDWISE_ENTRY VectorXd filled(Index size, double value) {
  VectorXd vector(size);
  std::fill_n(vector.data(), size, value);
  return vector;
}

FOLDWISE_ENTRY MatrixXd select(ConstView from, IndexSpan rows, IndexSpan columns) {
  MatrixXd selected(std::ssize(rows), std::ssize(columns));
  for (Index j = 0; j < selected.cols(); ++j) {
    for (Index i = 0; i < selected.rows(); ++i) selected(i, j) = from(at(rows, i), at(columns, j));
  }
  return selected;
}

FOLDWISE_ENTRY MatrixXd select_rows(ConstView from, IndexSpan rows) {
  return select(from, rows, consecutive(from.cols));
}

FOLDWISE_ENTRY MatrixXd select_columns(ConstView from, IndexSpan columns) {
  MatrixXd selected(from.rows, std::ssize(columns));
  for (Index j = 0; j < selected.cols(); ++j)
    copy(from.column_range(at(columns, j), 1), view(selected).column_range(j, 1));
  return selected;
}

FOLDWISE_ENTRY void mirror_lower(View matrix) {
  constexpr Index run = 32;
  for (Index first = 0; first < matrix.rows; first += run) {
    for (Index j = first; j < matrix.cols; ++j) {
      for (Index i = first; i < std::min(first + run, j); ++i) matrix(i, j) = matrix(j, i);
    }
  }
}

FOLDWISE_ENTRY View Scratch::block(Index rows, Index cols) {
  constexpr Index line = 8;
  // An odd number of lines per column spreads the columns over all the sets of the cache.
  const Index step = line * (divide_up(rows, line) | 1);
  if (storage_.size() < step * cols + line) storage_.resize(step * cols + line);
  void* start = storage_.data();
  std::size_t bytes = to_size(storage_.size()) * sizeof(double);
  return {static_cast<double*>(std::align(line * sizeof(double), 0, start, bytes)), rows, cols, 1, step};
}

FOLDWISE_ENTRY View Scratch::zero_block(Index rows, Index cols) {
  const View result = block(rows, cols);
  std::fill_n(result.data, result.col_step * cols, 0.0);
  return result;
}

}  // namespace foldwise::detail
