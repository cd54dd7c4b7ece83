#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

class SparseOperations;

/// The caller's X, with its scalar type and layout erased so that everything behind it is compiled once.
class Source {
 public:
  Source(Index rows, Index cols) : rows_(rows), cols_(cols) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  /// Copies the chosen elements into `block`, whose columns are contiguous.
  virtual void read(IndexSpan rows, IndexSpan columns, View block) const = 0;
  /// Throws if any element is not finite.
  virtual void check(std::string_view caller) const = 0;
  /// The elements themselves if they are dense doubles; otherwise `data` is null.
  [[nodiscard]] virtual ConstView in_place() const { return {}; }
  [[nodiscard]] virtual bool is_row_major() const = 0;
  /// False if the rows are gone, and only their summaries are left.
  [[nodiscard]] virtual bool has_rows() const { return true; }
  /// Null if X is dense.
  [[nodiscard]] virtual const SparseOperations* sparse() const { return nullptr; }

 private:
  Index rows_;
  Index cols_;
};

template <class Scalar>
class DenseSource final : public Source {
 public:
  using Owned = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

  explicit DenseSource(Strided<const Scalar> x) : Source(x.rows, x.cols), x_(x) {}
  explicit DenseSource(Owned&& x) : DenseSource(Strided<const Scalar>(x)) { owned_.swap(x); }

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

// Eigen 3.4 flags some indexed views as directly accessible without giving them `data()`.
template <class X>
concept InMemory = (X::Flags & Eigen::DirectAccessBit) != 0 && requires(const X& x) { x.data(); };

/// Views `x` if its floats or doubles are in memory, and otherwise evaluates it once.
template <DenseData X>
DenseSource<OutputScalar<X>> source_of(const X& x) {
  using Scalar = OutputScalar<X>;
  if constexpr (std::same_as<typename X::Scalar, Scalar> && InMemory<X>) {
    return DenseSource<Scalar>(Strided<const Scalar>(x));
  } else {
    return DenseSource<Scalar>(typename DenseSource<Scalar>::Owned(x.template cast<Scalar>()));
  }
}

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

}  // namespace foldwise::detail
