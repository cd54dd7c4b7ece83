#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/banded_moments.hpp>
#include <foldwise/detail/kernels/simd.hpp>

namespace foldwise::detail {

/// Sums the moments of some rows. The dense columns are centred as they come. Products with a banded feature are summed
/// uncentred, so that only non-zeros cost anything, and are centred at the end. Most of such a feature is zero, so
/// little cancels then.
class BandedSums {
 public:
  /// `result` must be empty. Its scatter holds the products of the banded features until `finish`.
  BandedSums(const Dataset& data, MomentSummary& result)
      : data_(data),
        result_(result),
        columns_(data.layout().dense),
        dense_(width()),
        mixed_(zeros(padded_width(), data.features())) {
    for (Index t = 0; t < data.targets(); ++t) columns_.push_back(data.features() + t);
  }

  void add(IndexSpan rows) {
    const Index height = width() > 32 ? 256 : 512;
    RowEntries entries(std::min(height, std::ssize(rows)), data_.layout().most_entries);
    Scratch scratch;
    MatrixXd by_rows = zeros(padded_width(), entries.rows());
    for (Index i = 0; i < by_rows.cols(); ++i) by_rows(width(), i) = 1;
    for (Index first = 0; first < std::ssize(rows); first += height) {
      const IndexSpan some = slice(rows, first, height);
      const View block = scratch.block(std::ssize(some), width());
      data_.read(some, columns_, block);
      data_.read_entries(some, entries);
      const VectorXd weights = data_.weights_of(some);
      if (first == 0) choose_shifts(block, weights);
      transpose_shifted(block, by_rows);
      add_entries(entries, weights.data(), by_rows);
      dense_.add_rows(block, weights.data(), data_.roots_of(some).data());
    }
  }

  void finish() {
    if (dense_.centre.rows == 0) return;
    Centre& centre = result_.centre;
    MatrixXd& products = result_.scatter.values;
    centre.rows = dense_.centre.rows;
    centre.weight = dense_.centre.weight;
    centre.heaviest = dense_.centre.heaviest;
    VectorXd sums = filled(data_.columns(), 0);
    for (Index j = 0; j < data_.features(); ++j) sums[j] = mixed_(width(), j);
    for (Index j = 0; j < data_.features(); ++j) {
      if (sums[j] == 0 && products(j, j) == 0) continue;
      centre.origin[j] = sums[j] / weight_;
      add_scaled(&products(j, j), -centre.origin[j], &sums[j], sums.size() - j);
      if (products(j, j) < 0) products(j, j) = 0;
    }
    for (Index k = 0; k < width(); ++k) {
      const Index column = at(columns_, k);
      centre.origin[column] = dense_.centre.origin[k];
      centre.offset[column] = dense_.centre.offset[k];
      const double mean = (centre.origin[column] - shifts_[k]) + centre.offset[column];
      for (Index j = 0; j < data_.features(); ++j)
        products(std::max(j, column), std::min(j, column)) = mixed_(k, j) - sums[j] * mean;
    }
    for (Index k = 0; k < width(); ++k) {
      for (Index l = k; l < width(); ++l) products(at(columns_, l), at(columns_, k)) = dense_.scatter.values(l, k);
    }
  }

 private:
  [[nodiscard]] Index width() const { return std::ssize(data_.layout().dense) + data_.targets(); }
  /// A row of dense values ends with a 1, and fills whole packs.
  [[nodiscard]] Index padded_width() const { return divide_up(width() + 1, 8) * 8; }

  /// The means of the first block keep large offsets out of the mixed products.
  void choose_shifts(ConstView block, const VectorXd& weights) {
    shifts_.resize(width());
    for (Index k = 0; k < width(); ++k)
      shifts_[k] =
          block(0, k) + shifted_dot(block.column(k), block(0, k), weights.data(), block.rows) / sum_of(weights);
  }

  void transpose_shifted(ConstView block, View by_rows) const {
    with_packs([=, shifts = shifts_.data()]<class P>() FOLDWISE_INLINE {
      for (Index i = 0; i < block.rows; ++i) {
        double* row = by_rows.column(i);
        Index k = 0;
        for (; k + P::width <= block.cols; k += P::width)
          (P::gather(block.column(k) + i, block.col_step) - P::load(shifts + k)).store(row + k);
        for (; k < block.cols; ++k) row[k] = block.column(k)[i] - shifts[k];
      }
    });
  }

  void add_entries(const RowEntries& entries, const double* weights, ConstView by_rows) {
    // The total is summed in the same order as a level's weight, so a level that every row has gets a mean of
    // exactly 1.
    for (Index i = 0; i < entries.rows(); ++i) weight_ += weights[i];
    with_packs([&entries, weights, by_rows, mixed = view(mixed_), products = view(result_.scatter.values)]<class P>()
                   FOLDWISE_INLINE {
                     for (Index i = 0; i < entries.rows(); ++i) {
                       const Index count = entries.count(i);
                       const std::int32_t* features = entries.features(i);
                       const double* values = entries.values(i);
                       const double* row = by_rows.column(i);
                       for (Index a = 0; a < count; ++a) {
                         const double factor = weights[i] * values[a];
                         double* with_dense = mixed.column(features[a]);
                         FOLDWISE_NO_UNROLL
                         for (Index k = 0; k < mixed.rows; k += P::width)
                           P::load(with_dense + k).plus_product(P::all(factor), P::load(row + k)).store(with_dense + k);
                         double* with_banded = products.column(features[a]);
                         for (Index b = a; b < count; ++b) with_banded[features[b]] += factor * values[b];
                       }
                     }
                   });
  }

  const Dataset& data_;
  MomentSummary& result_;
  Indices columns_;  ///< The dense features, and then the targets.
  MomentSummary dense_;
  VectorXd shifts_;
  MatrixXd mixed_;  ///< Column j sums feature j times each shifted dense column, and then times 1.
  double weight_ = 0;
};

FOLDWISE_ENTRY std::vector<MomentSummary> banded_moments(const Dataset& data, std::span<const IndexSpan> groups) {
  const Index count = std::ssize(groups);
  Index rows = 0;
  for (const IndexSpan group : groups) rows += std::ssize(group);
  const double work = to_double(rows) * data.layout().nanoseconds_per_row();
  // Groups are cut into ranges for the threads, as long as a range's rows outweigh clearing and merging its matrix.
  const double per_range = 1e5 + 3 * square(to_double(data.columns()));
  Index ranges = 1;
  while (ranges * count < 16 && to_double(6 * ranges * count) * per_range < work) ranges *= 2;

  std::vector<MomentSummary> totals(groups.size(), MomentSummary(0));
  const Index threads = threads_for(ranges * count, work);
  std::vector<MomentSummary> partial(to_size(threads), MomentSummary(0));
  parallel_for_in_order(
      ranges * count, threads,
      [&](Index task, Index worker) {
        data.poll();
        const IndexSpan group = at(groups, task / ranges);
        const Index first = std::ssize(group) * (task % ranges) / ranges;
        BandedSums sums(data, at(partial, worker) = MomentSummary(data.columns()));
        sums.add(slice(group, first, std::ssize(group) * (task % ranges + 1) / ranges - first));
        sums.finish();
      },
      [&](Index task, Index worker) {
        if (task % ranges > 0) return at(totals, task / ranges).merge(at(partial, worker));
        at(totals, task / ranges) = std::move(at(partial, worker));
      });
  return totals;
}

FOLDWISE_ENTRY SquareSummary banded_squares(const Dataset& data, IndexSpan rows) {
  constexpr Index height = 1024;
  const Index p = data.features();
  const Index count = std::ssize(rows);
  const Index chunks = std::clamp<Index>(count / (4 * p + 8 * height), 1, 16);
  // The columns are the sums and the sums of squares. The last row is the total weight, summed in the same order.
  const MatrixXd sums = sum_chunks(p + 1, 2, chunks, 4 * to_double(count) * data.layout().mean_entries,
                                   [&](Index chunk, View sum, Scratch& /*scratch*/) {
                                     const IndexSpan own = slice(rows, count * chunk / chunks,
                                                                 count * (chunk + 1) / chunks - count * chunk / chunks);
                                     RowEntries entries(std::min(height, std::ssize(own)), data.layout().most_entries);
                                     for (Index first = 0; first < std::ssize(own); first += height) {
                                       data.read_entries(slice(own, first, height), entries);
                                       for (Index i = 0; i < entries.rows(); ++i) {
                                         const double weight = data.weight(at(own, first + i));
                                         sum(p, 0) += weight;
                                         for (Index e = 0; e < entries.count(i); ++e) {
                                           sum(entries.features(i)[e], 0) += weight * entries.values(i)[e];
                                           sum(entries.features(i)[e], 1) += weight * square(entries.values(i)[e]);
                                         }
                                       }
                                     }
                                   });
  SquareSummary result(data.columns());
  for (Index j = 0; j < p; ++j) {
    result.centre.origin[j] = sums(j, 0) / sums(p, 0);
    const double scatter = sums(j, 1) - sums(j, 0) * result.centre.origin[j];
    result.scatter.values[j] = scatter < 0 ? 0 : scatter;
  }
  return result;
}

}  // namespace foldwise::detail
