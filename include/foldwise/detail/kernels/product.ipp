#include <array>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/kernels/product.hpp>
#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

namespace tiled {

inline constexpr Index most_depth = 256;  // a tile's columns of B stay in the first-level cache
inline constexpr Index most_height = 96;  // the packed rows of A stay in the second

/// A tile is as large as leaves its sums in registers. Where there are only 16, clang needs one to spare.
#if defined(__clang__)
template <class P>
inline constexpr Index packs_per_tile = P::width == 8 ? 3 : 2;
#else
template <class P>
inline constexpr Index packs_per_tile = 3;
#endif

template <class P>
inline constexpr Index tile_width = (P::width == 8 ? 24 : 12) / packs_per_tile<P>;

FOLDWISE_OUT_OF_LINE inline void pack_last_rows(ConstView a, double factor, Index width, double* packed) {
  std::fill_n(packed, width * a.cols, 0.0);
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = 0; k < a.cols; ++k) packed[k * width + i] = factor * a(i, k);
  }
}

/// Adds the sums of a tile that is at an edge of C, or whose columns are not contiguous.
FOLDWISE_OUT_OF_LINE inline void add_elements(View c, const double* sums, Index step) {
  for (Index j = 0; j < c.cols; ++j) {
    FOLDWISE_NO_UNROLL for (Index i = 0; i < c.rows; ++i) c(i, j) += sums[j * step + i];
  }
}

/// Copies factor A into strips of `P::width` rows, each strip contiguous along the depth, padding the last with zeros.
template <class P>
FOLDWISE_INLINE inline void pack_rows(ConstView a, double factor, double* packed) {
  for (Index first = 0; first < a.rows; first += P::width, packed += P::width * a.cols) {
    const double* strip = &a(first, 0);
    if (first + P::width > a.rows) {
      pack_last_rows(a.row_range(first, a.rows - first), factor, P::width, packed);
    } else if (a.row_step == 1) {
      for (Index k = 0; k < a.cols; ++k)
        (P::all(factor) * P::load(strip + k * a.col_step)).store(packed + k * P::width);
    } else {
      for (Index k = 0; k < a.cols; ++k) {
        (P::all(factor) * P::gather(strip + k * a.col_step, a.row_step)).store(packed + k * P::width);
      }
    }
  }
}

/// C += A B for one tile, whose sums are held in registers. It prefetches as many elements as B has from `upcoming`.
template <class P, Index Packs>
FOLDWISE_INLINE inline void add_tile(View c, const double* packed_a, ConstView b, const double* upcoming) {
  constexpr Index width = tile_width<P>;
  // NOLINTBEGIN(*-avoid-c-arrays): std::array's calls would not be inlined in unoptimised builds
  P sums[width][Packs];
  const double* columns[width];
  FOLDWISE_UNROLL for (Index j = 0; j < width; ++j) {
    columns[j] = b.data + (j < b.cols ? j : 0) * b.col_step;
    FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) sums[j][i] = P::all(0);
  }
  for (Index k = 0; k < b.rows; ++k) {
    FOLDWISE_PREFETCH(upcoming + k * width);
    P a[Packs];
    FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) a[i] = P::load(packed_a + (i * b.rows + k) * P::width);
    FOLDWISE_UNROLL for (Index j = 0; j < width; ++j) {
      const P element = P::all(columns[j][k * b.row_step]);
      FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) sums[j][i] = sums[j][i].plus_product(a[i], element);
    }
  }
  double edge[width * Packs * P::width];
  // NOLINTEND(*-avoid-c-arrays)
  const bool whole = c.rows == Packs * P::width && c.cols == width && c.row_step == 1;
  FOLDWISE_UNROLL for (Index j = 0; j < width; ++j) {
    FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) {
      if (whole) {
        double* target = c.data + j * c.col_step + i * P::width;
        (P::load(target) + sums[j][i]).store(target);
      } else {
        sums[j][i].store(&edge[(j * Packs + i) * P::width]);
      }
    }
  }
  if (!whole) add_elements(c, &edge[0], Packs * P::width);
}

/// C += factor A B for a block that fits the caches. Row i of C is not needed in columns past i + diagonal.
inline void add_block(View c, ConstView a, ConstView b, double factor, Index diagonal, double* packed) {
  with_packs([=]<class P>() FOLDWISE_INLINE {
    pack_rows<P>(a, factor, packed);
    for (Index j = 0; j < c.cols; j += tile_width<P>) {
      const Index width = std::min(tile_width<P>, c.cols - j);
      const ConstView columns(b.column(j), b.rows, width, b.row_step, b.col_step);
      const double* upcoming = b.row_step == 1 && j + 3 * width <= c.cols ? b.column(j + 2 * width) : packed;
      for (Index i = std::max<Index>(0, j - diagonal) / P::width * P::width; i < c.rows;) {
        // Two packs twice keep the multipliers busier than three and then one.
        const Index packs_left = divide_up(c.rows - i, P::width);
        const Index packs = packs_left == 4 ? 2 : std::min(packs_left, packs_per_tile<P>);
        const View tile(&c(i, j), std::min(packs * P::width, c.rows - i), width, c.row_step, c.col_step);
        if (packs_per_tile<P> == 3 && packs == 3) {
          add_tile<P, 3>(tile, packed + i * a.cols, columns, upcoming);
        } else if (packs == 2) {
          add_tile<P, 2>(tile, packed + i * a.cols, columns, upcoming);
        } else {
          add_tile<P, 1>(tile, packed + i * a.cols, columns, upcoming);
        }
        i += packs * P::width;
      }
    }
  });
}

/// One thread's share of a product.
inline void add_panel(View c, ConstView a, ConstView b, double factor, Index diagonal) {
  // With few rows the time goes to streaming B, which is quicker in long runs.
  const Index deepest = c.rows <= 24 ? 4 * most_depth : most_depth;
  const Index depth = divide_up(a.cols, divide_up(a.cols, deepest));
  const Index height = std::min(most_height * std::max<Index>(1, most_depth / depth), 8 * divide_up(c.rows, 8));
  Scratch packed_a;
  Scratch copied_b;
  double* packed = packed_a.block(height * depth, 1).data;
  for (Index k = 0; k < a.cols; k += depth) {
    ConstView b_rows = b.row_range(k, std::min(depth, a.cols - k));
    // Rows that are far apart, or an even number of cache lines apart, would evict one another.
    if (b.row_step != 1 && (b.row_step > 1024 || b.row_step % 16 == 0)) {
      const View contiguous = copied_b.block(b_rows.rows, b_rows.cols);
      copy(b_rows, contiguous);
      b_rows = contiguous;
    }
    for (Index i = 0; i < c.rows; i += height) {
      const Index rows = std::min(height, c.rows - i);
      const View block = c.block(i, 0, rows, std::min(c.cols, i + rows + diagonal));
      add_block(block, a.block(i, k, rows, b_rows.rows), b_rows, factor, i + diagonal, packed);
    }
  }
}

/// Handles a product with a vector, where packing would not pay. Returns false if the shapes or layouts do not suit.
FOLDWISE_OUT_OF_LINE inline bool add_vector_product(View c, ConstView a, ConstView b, double factor) {
  if (c.cols == 1 && a.row_step == 1 && c.row_step == 1) {
    Index k = 0;
    for (; k + 4 <= a.cols; k += 4) {  // four streams use more of the memory's bandwidth than one
      const std::array f{factor * b(k, 0), factor * b(k + 1, 0), factor * b(k + 2, 0), factor * b(k + 3, 0)};
      for_each_pack(a.rows, [f, y = c.data, x = a.column(k), step = a.col_step]<class P>(Index i) FOLDWISE_INLINE {
        P sum = P::load(y + i);
        FOLDWISE_UNROLL for (Index j = 0; j < 4; ++j) sum =
            sum.plus_product(P::all(at(f, j)), P::load(x + j * step + i));
        sum.store(y + i);
      });
    }
    for (; k < a.cols; ++k) add_scaled(c.data, factor * b(k, 0), a.column(k), a.rows);
    return true;
  }
  if (c.cols == 1 && a.col_step == 1 && b.row_step == 1) {
    for (Index i = 0; i < a.rows; ++i) c(i, 0) += factor * dot(&a(i, 0), b.data, a.cols);
    return true;
  }
  return false;
}

}  // namespace tiled

FOLDWISE_ENTRY void add_product(View c, ConstView a, ConstView b, double factor, Part part) {
  if (c.rows == 0 || c.cols == 0 || a.cols == 0) return;
  constexpr Index panel_rows = 4 * tiled::most_height;
  constexpr Index panel_cols = 2 * tiled::most_height;
  const bool lower = part == Part::lower;
  const Index width = c.cols <= 2 * panel_cols ? c.cols : panel_cols;
  const Index down = divide_up(c.rows, panel_rows);
  const Index panels = down * divide_up(c.cols, width);
  const double work = to_double(c.rows + 8) * to_double(c.cols + 8) * to_double(a.cols) / (lower ? 2 : 1);
  parallel_for(panels, threads_for(panels, product_nanoseconds(work)), [&](Index panel, Index /*worker*/) {
    const Index j = panel / down * width;
    const Index i = panel % down * panel_rows + (lower ? j : 0);
    if (i >= c.rows) return;
    const View c_panel = c.block(i, j, std::min(panel_rows, c.rows - i), std::min(width, c.cols - j));
    const ConstView a_rows = a.row_range(i, c_panel.rows);
    const ConstView b_columns = b.column_range(j, c_panel.cols);
    if (tiled::add_vector_product(c_panel, a_rows, b_columns, factor)) return;
    if (tiled::add_vector_product(c_panel.transposed(), b_columns.transposed(), a_rows.transposed(), factor)) return;
    tiled::add_panel(c_panel, a_rows, b_columns, factor, lower ? i - j : c.cols);
  });
}

FOLDWISE_ENTRY MatrixXd sum_chunks(Index rows, Index cols, Index chunks, double nanoseconds,
                                   Callback<void(Index, View, Scratch&)> add_chunk) {
  // A large result is not worth a copy per thread: its products are parallel by themselves.
  const Index ranges = rows * cols > 1'000'000 ? 1 : std::min<Index>(chunks, 16);
  const Index threads = threads_for(ranges, nanoseconds);
  MatrixXd total = zeros(rows, cols);
  std::vector<MatrixXd> partial(to_size(threads));
  std::vector<Scratch> scratch(to_size(threads));
  parallel_for_in_order(
      ranges, threads,
      [&](Index range, Index worker) {
        if (ranges > 1) at(partial, worker) = zeros(rows, cols);
        for (Index chunk = chunks * range / ranges; chunk < chunks * (range + 1) / ranges; ++chunk) {
          add_chunk(chunk, ranges > 1 ? at(partial, worker) : total, at(scratch, worker));
        }
      },
      [&](Index /*range*/, Index worker) {
        if (ranges > 1) add_scaled(total.data(), 1, at(partial, worker).data(), total.size());
      });
  return total;
}

FOLDWISE_ENTRY MatrixXd product(ConstView a, ConstView b) {
  MatrixXd c = zeros(a.rows, b.cols);
  add_product(c, a, b);
  return c;
}

FOLDWISE_ENTRY MatrixXd gram(ConstView a) {
  MatrixXd c = zeros(a.cols, a.cols);
  add_product(c, a.transposed(), a, 1, Part::lower);
  mirror_lower(c);
  return c;
}

}  // namespace foldwise::detail
