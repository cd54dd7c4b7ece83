#pragma once

#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/kernels/product.hpp>
#include <foldwise/detail/solvers/kmeans/row_tile.hpp>

// Euclidean distances between rows and centroids. Centroids are the columns of a matrix.
namespace foldwise::detail {

FOLDWISE_OUT_OF_LINE inline double squared_distance(const double* x, const double* y, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i) FOLDWISE_INLINE {
    const P difference = P::load(x + i) - P::load(y + i);
    return sum.plus_product(difference, difference);
  });
}

/// Sets `result`, tile rows x centroids. Differences come first, so offsets cost no digits.
FOLDWISE_OUT_OF_LINE inline void set_squared_distances(View result, ConstView tile, ConstView centroids,
                                                       const UpcomingRows& upcoming) {
  with_packs([=]<class P>() FOLDWISE_INLINE {
    constexpr Index packs = 3;
    UpcomingRows next = upcoming;
    const Index share = divide_up(packs * P::width, centroids.cols);
    for (Index first = 0; first < tile.rows; first += packs * P::width) {
      for (Index c = 0; c < centroids.cols; ++c) {
        next.fetch(share);
        P sums[packs];  // NOLINT(*-avoid-c-arrays): must be plain to stay in registers
        FOLDWISE_UNROLL for (P& sum : sums) sum = P::all(0);
        for (Index j = 0; j < tile.cols; ++j) {
          const P coordinate = P::all(centroids.column(c)[j]);
          FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) {
            const P difference = P::load(tile.column(j) + first + i * P::width) - coordinate;
            sums[i] = sums[i].plus_product(difference, difference);
          }
        }
        FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) sums[i].store(result.column(c) + first + i * P::width);
      }
    }
  });
}

/// Calls `visit(rows, tile, upcoming, scratch)` in parallel on consecutive tiles that cover `x`, where each row meets
/// `centroids`.
inline void for_each_tile(const Source& x, Index centroids,
                          Callback<void(IndexSpan, View, const UpcomingRows&, Scratch&)> visit) {
  constexpr Index height = 16 * RowTile::most_rows;
  const Index tasks = divide_up(x.rows(), height);
  const double elements = to_double(x.rows()) * to_double(x.cols() + 4);
  const Index threads = threads_for(tasks, elements / 4 + product_nanoseconds(elements * to_double(centroids)));
  std::vector<RowTile> tiles(to_size(threads));
  parallel_for(tasks, threads, [&](Index task, Index worker) {
    RowTile& tile = at(tiles, worker);
    const Indices rows = consecutive(std::min(height, x.rows() - task * height), task * height);
    for (Index first = 0; first < std::ssize(rows); first += RowTile::most_rows) {
      const IndexSpan some = slice(rows, first, RowTile::most_rows);
      visit(some, tile.read(x, some), {x, slice(rows, first + std::ssize(some), RowTile::most_rows)}, tile.workspace());
    }
  });
}

/// Calls `visit(first_row, squares)` in parallel, with the squared distances of some rows to every centroid.
inline void for_each_squared_distances(const Source& x, ConstView centroids, Callback<void(Index, ConstView)> visit) {
  for_each_tile(x, centroids.cols, [&](IndexSpan rows, View tile, const UpcomingRows& upcoming, Scratch& scratch) {
    const View squares = scratch.block(tile.rows, centroids.cols);
    set_squared_distances(squares, tile, centroids, upcoming);
    visit(rows.front(), squares.row_range(0, std::ssize(rows)));
  });
}

}  // namespace foldwise::detail
