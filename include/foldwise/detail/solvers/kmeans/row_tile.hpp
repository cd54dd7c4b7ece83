#pragma once

#include <foldwise/detail/data/source.hpp>
#include <foldwise/detail/kernels/simd.hpp>

namespace foldwise::detail {

// interleave(a, b, low, high) deals the lanes of a and b out alternately, filling low and then high.
#if defined(FOLDWISE_EIGEN_KERNELS)
inline void interleave(const TwoDoubles& a, const TwoDoubles& b, TwoDoubles& low, TwoDoubles& high) {
  low = {a[0], b[0]};
  high = {a[1], b[1]};
}
#else
inline void interleave(const TwoDoubles& a, const TwoDoubles& b, TwoDoubles& low, TwoDoubles& high) {
  low = __builtin_shufflevector(a, b, 0, 2);
  high = __builtin_shufflevector(a, b, 1, 3);
}
#endif

#if defined(FOLDWISE_X86_KERNELS)
__attribute__((target("avx2"))) inline void interleave(const FourDoubles& a, const FourDoubles& b, FourDoubles& low,
                                                       FourDoubles& high) {
  low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
}
__attribute__((target("avx512f"))) inline void interleave(const EightDoubles& a, const EightDoubles& b,
                                                          EightDoubles& low, EightDoubles& high) {
  low = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
  high = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}
#endif

/// Copies 8 or more rows of `x`, which are contiguous and at least 8 long, to the top of `tile`, whose columns are
/// contiguous. It transposes squares in registers, so that it reads and writes whole packs.
FOLDWISE_OUT_OF_LINE inline void transpose_rows(ConstView x, IndexSpan rows, View tile) {
  with_packs([=]<class P>() FOLDWISE_INLINE {
    constexpr Index width = P::width;
    // NOLINTBEGIN(*-avoid-c-arrays): must be plain to stay in registers
    for (Index next_row = 0; next_row < std::ssize(rows); next_row += width) {
      // The last square in each direction overlaps the one before it.
      const Index i = std::min(next_row, std::ssize(rows) - width);
      const double* from[width];
      FOLDWISE_UNROLL for (Index k = 0; k < width; ++k) from[k] = x.data + at(rows, i + k) * x.row_step;
      for (Index next_column = 0; next_column < x.cols; next_column += width) {
        const Index j = std::min(next_column, x.cols - width);
        P packs[width];
        FOLDWISE_UNROLL for (Index k = 0; k < width; ++k) packs[k] = P::load(from[k] + j);
        FOLDWISE_UNROLL for (int round = 0; round < (width == 8 ? 3 : width / 2); ++round) {
          P dealt[width];
          FOLDWISE_UNROLL for (Index k = 0; k < width / 2; ++k)
              interleave(packs[k].lanes, packs[k + width / 2].lanes, dealt[2 * k].lanes, dealt[2 * k + 1].lanes);
          FOLDWISE_UNROLL for (Index k = 0; k < width; ++k) packs[k] = dealt[k];
        }
        FOLDWISE_UNROLL for (Index k = 0; k < width; ++k) packs[k].store(tile.column(j + k) + i);
      }
    }
    // NOLINTEND(*-avoid-c-arrays)
  });
}

/// Rows that will be read next. The hardware cannot foresee scattered rows, so a kernel asks for them as it computes.
class UpcomingRows {
 public:
  /// Does nothing unless the rows of `x` are contiguous doubles.
  UpcomingRows(const Source& x, IndexSpan rows) : x_(x.in_place()) {
    if (x_.data != nullptr && x_.col_step == 1 && x_.cols > 0) rows_ = rows;
  }

  /// Asks for the next `count` of them, or for the start of each if they are long.
  FOLDWISE_INLINE void fetch(Index count) {
    constexpr Index line = 8;
    const Index length = std::min(x_.cols, 32 * line);
    for (const Index end = std::min(done_ + count, std::ssize(rows_)); done_ < end; ++done_) {
      const double* row = x_.data + at(rows_, done_) * x_.row_step;
      FOLDWISE_NO_UNROLL for (Index j = 0; j < length; j += line) FOLDWISE_PREFETCH(row + j);
      FOLDWISE_PREFETCH(row + length - 1);
    }
  }

 private:
  ConstView x_;
  IndexSpan rows_;
  Index done_ = 0;
};

/// A few rows at a time, laid out so that a pack holds one feature of several rows.
class RowTile {
 public:
  /// Every kernel's tile divides this many rows.
  static constexpr Index multiple = 24;
  static constexpr Index most_rows = 4 * multiple;

  /// The rows, followed by zeros up to a `multiple`. Valid until the next call.
  View read(const Source& x, IndexSpan rows) {
    if (std::ssize(columns_) != x.cols()) columns_ = consecutive(x.cols());
    const Index count = std::ssize(rows);
    const View tile = scratch_.block(multiple * divide_up(count, multiple), x.cols());
    const ConstView values = x.in_place();
    if (values.data != nullptr && values.col_step == 1 && values.cols >= 8 && count >= 8) {
      transpose_rows(values, rows, tile);
    } else if (tile.cols > 0) {
      x.read(rows, columns_, tile.row_range(0, count));
    }
    for (Index j = 0; j < tile.cols && count < tile.rows; ++j)
      std::fill_n(tile.column(j) + count, tile.rows - count, 0.0);
    return tile;
  }

  /// Room for a kernel's results. A thread reuses it from one tile to the next.
  Scratch& workspace() { return workspace_; }

 private:
  Indices columns_;
  Scratch scratch_;
  Scratch workspace_;
};

}  // namespace foldwise::detail
