#pragma once

#include <array>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/source.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

/// Dense floats or doubles, with any strides.
template <class Scalar>
class DenseSource final : public Source {
 public:
  using Owned = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

  /// `owned`, if it is not empty, is the matrix that `x` views.
  explicit DenseSource(Strided<const Scalar> x, Owned owned = {})
      : Source(x.rows, x.cols), x_(x), owned_(std::move(owned)) {}

  void read(IndexSpan rows, IndexSpan columns, View block) const override {
    if (is_row_major()) return read_by_rows(rows, columns, block);
    const bool run = x_.row_step == 1 && is_run(rows);
    for (Index j = 0; j < block.cols; ++j) {
      const Scalar* from = x_.column(at(columns, j));
      if (run) {
        std::copy_n(from + rows.front(), block.rows, block.column(j));
      } else {
        gather(from, x_.column(at(columns, std::min(j + 1, block.cols - 1))), rows, block.column(j));
      }
    }
  }

  void check(std::string_view caller) const override {
    const Strided<const Scalar> lines = is_row_major() ? x_.transposed() : x_;
    for (Index line = 0; line < lines.cols; ++line) {
      if constexpr (std::same_as<Scalar, double>) {
        if (lines.row_step == 1 && all_finite(lines.column(line), lines.rows)) continue;
      }
      for (Index k = 0; k < lines.rows; ++k) {
        if (is_finite(lines(k, line))) continue;
        reject_element(caller, "X", is_row_major() ? line : k, is_row_major() ? k : line, lines(k, line));
      }
    }
  }

  [[nodiscard]] ConstView in_place() const override {
    if constexpr (std::same_as<Scalar, double>) return x_;
    return {};
  }

  [[nodiscard]] bool is_row_major() const override { return x_.cols > 1 && x_.col_step < x_.row_step; }

 private:
  /// The hardware cannot foresee scattered rows, so the same rows of the `next` column are asked for meanwhile.
  void gather(const Scalar* from, const Scalar* next, IndexSpan rows, double* to) const {
    constexpr Index group = 4;
    const Index step = x_.row_step;
    Index i = 0;
    for (; i + group <= std::ssize(rows); i += group) {
      FOLDWISE_PREFETCH(next + at(rows, i) * step);
      FOLDWISE_UNROLL for (Index k = i; k < i + group; ++k) to[k] = from[at(rows, k) * step];
    }
    for (; i < std::ssize(rows); ++i) to[i] = from[at(rows, i) * step];
  }

  /// Takes as many rows at a time as fill a cache line of the block.
  void read_by_rows(IndexSpan rows, IndexSpan columns, View block) const {
    constexpr Index line = 8;
    Index i = 0;
    for (; i + line <= block.rows; i += line) {
      std::array<const Scalar*, line> from{};
      for (Index k = 0; k < line; ++k) at(from, k) = x_.data + at(rows, i + k) * x_.row_step;
      for (Index j = 0; j < block.cols; ++j) {
        const Index place = at(columns, j) * x_.col_step;
        double* to = block.column(j) + i;
        FOLDWISE_UNROLL for (Index k = 0; k < line; ++k) to[k] = at(from, k)[place];
      }
    }
    for (; i < block.rows; ++i) {
      for (Index j = 0; j < block.cols; ++j) block(i, j) = x_(at(rows, i), at(columns, j));
    }
  }

  Strided<const Scalar> x_;
  Owned owned_;
};

}  // namespace foldwise::detail
