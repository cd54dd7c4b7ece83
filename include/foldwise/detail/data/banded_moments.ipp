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
        mixed_(zeros(padded_width_of(data), data.features())) {
    for (Index t = 0; t < data.targets(); ++t) columns_.push_back(data.features() + t);
  }

  /// Room for one block of rows, which the sums of several groups may share.
  struct Workspace {
    explicit Workspace(const Dataset& data)
        : height(width_of(data) > 32 ? 256 : 512),
          entries(height, data.layout().most_entries),
          by_rows(zeros(padded_width_of(data), height)) {
      for (Index i = 0; i < height; ++i) by_rows(width_of(data), i) = 1;
    }

    Index height;
    RowEntries entries;
    MatrixXd by_rows;  ///< A column for each row: its shifted dense values, and then 1.
    Scratch scratch;
  };

  /// `rows` must fit the workspace.
  void add(IndexSpan rows, Workspace& workspace) {
    if (rows.empty()) return;
    const View block = workspace.scratch.block(std::ssize(rows), width());
    data_.read(rows, columns_, block);
    data_.read_entries(rows, workspace.entries);
    const VectorXd weights = data_.weights_of(rows);
    if (dense_.centre.rows == 0) choose_shifts(block, weights);
    transpose_shifted(block, workspace.by_rows);
    add_with_dense(workspace.entries, weights.data(), workspace.by_rows);
    add_with_banded(workspace.entries, weights.data());
    dense_.add_rows(block, weights.data(), data_.roots_of(rows).data());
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
  static Index width_of(const Dataset& data) { return std::ssize(data.layout().dense) + data.targets(); }
  /// A row of dense values ends with a 1, and fills whole packs.
  static Index padded_width_of(const Dataset& data) { return divide_up(width_of(data) + 1, 8) * 8; }
  [[nodiscard]] Index width() const { return width_of(data_); }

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

  void add_with_dense(const RowEntries& entries, const double* weights, ConstView by_rows) {
    // The total is summed in the same order as a level's weight, so a level that every row has gets a mean of
    // exactly 1.
    for (Index i = 0; i < entries.rows(); ++i) weight_ += weights[i];
    with_packs([&entries, weights, by_rows, last = width(), mixed = view(mixed_)]<class P>() FOLDWISE_INLINE {
      for (Index i = 0; i < entries.rows(); ++i) {
        const Index count = entries.count(i);
        const std::int32_t* features = entries.features(i);
        const double* values = entries.values(i);
        const double weight = weights[i];
        for (Index k = 0; k <= last; k += P::width) {
          const P row = P::load(by_rows.column(i) + k) * P::all(weight);
          FOLDWISE_NO_UNROLL
          for (Index e = 0; e < count; ++e) {
            double* sum = mixed.column(features[e]) + k;
            P::load(sum).plus_product(P::all(values[e]), row).store(sum);
          }
        }
      }
    });
  }

  void add_with_banded(const RowEntries& entries, const double* weights) {
    // Where the non-zeros come four in a row, as those of cubic splines do, their products are added as vectors.
    const bool has_runs = data_.layout().mean_entries > 2 * to_double(std::ssize(data_.layout().bands));
    with_packs([&entries, weights, has_runs, products = view(result_.scatter.values)]<class P>() FOLDWISE_INLINE {
      using Q = typename P::UpToFour;
      for (Index i = 0; i < entries.rows(); ++i) {
        const Index count = entries.count(i);
        const std::int32_t* features = entries.features(i);
        const double* values = entries.values(i);
        for (Index b = 0; b < count;) {
          double* row = products.data + features[b];
          if (has_runs && b + 3 < count && features[b + 3] == features[b] + 3) {
            // This also adds above the diagonal, where the contents do not matter.
            for (Index k = 0; k < 4; k += Q::width) {
              const Q run = Q::load(values + b + k) * Q::all(weights[i]);
              FOLDWISE_NO_UNROLL
              for (Index a = 0; a < b + 4; ++a) {
                double* sum = row + features[a] * products.col_step + k;
                Q::load(sum).plus_product(Q::all(values[a]), run).store(sum);
              }
            }
            b += 4;
          } else {
            const double factor = weights[i] * values[b++];
            for (Index a = 0; a < b; ++a) row[features[a] * products.col_step] += factor * values[a];
          }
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

/// The moments of each group, whose blocks of rows are taken in turn.
inline std::vector<MomentSummary> sum_together(const Dataset& data, std::span<const IndexSpan> groups) {
  BandedSums::Workspace workspace(data);
  std::vector<MomentSummary> results;
  std::vector<BandedSums> sums;
  results.reserve(groups.size());
  Index blocks = 0;
  for (const IndexSpan group : groups) {
    sums.emplace_back(data, results.emplace_back(data.columns()));
    blocks = std::max(blocks, divide_up(std::ssize(group), workspace.height));
  }
  for (Index block = 0; block < blocks; ++block) {
    for (Index g = 0; g < std::ssize(groups); ++g) at(sums, g).add(share_of(at(groups, g), block, blocks), workspace);
  }
  for (BandedSums& own : sums) own.finish();
  return results;
}

FOLDWISE_ENTRY std::vector<MomentSummary> banded_moments(const Dataset& data, std::span<const IndexSpan> groups) {
  const Index count = std::ssize(groups);
  Index rows = 0;
  for (const IndexSpan group : groups) rows += std::ssize(group);
  const double work = to_double(rows) * data.layout().nanoseconds_per_row();
  // If their matrices are small, a task takes the same share of all the groups, so that shuffled folds are gathered
  // from one stretch of X while it is in cache.
  const Index together = count * data.columns() * data.columns() <= Index{1} << 20U ? count : 1;
  const Index batches = count / together;
  // The rows are cut into ranges for the threads, as long as a range outweighs clearing and merging its matrices.
  const double per_range = to_double(count) * (1e5 + 3 * square(to_double(data.columns())));
  Index ranges = batches == 1 && per_range < work ? 2 : 1;
  while (ranges * batches < 16 && to_double(12 * ranges) * per_range < work) ranges *= 2;

  std::vector<MomentSummary> totals(groups.size(), MomentSummary(0));
  const Index threads = threads_for(ranges * batches, work);
  std::vector<std::vector<MomentSummary>> partial(to_size(threads));
  parallel_for_in_order(
      ranges * batches, threads,
      [&](Index task, Index worker) {
        data.poll();
        std::vector<IndexSpan> own(to_size(together));
        for (Index g = 0; g < together; ++g)
          at(own, g) = share_of(at(groups, task / ranges * together + g), task % ranges, ranges);
        at(partial, worker) = sum_together(data, own);
      },
      [&](Index task, Index worker) {
        for (Index g = 0; g < together; ++g) {
          MomentSummary& total = at(totals, task / ranges * together + g);
          if (task % ranges > 0) {
            total.merge(at(at(partial, worker), g));
          } else {
            total = std::move(at(at(partial, worker), g));
          }
        }
      });
  return totals;
}

FOLDWISE_ENTRY MatrixXd banded_gram(const Dataset& data, IndexSpan rows, const VectorXd& weights,
                                    const Centring& centring, IndexSpan features) {
  VectorXd by_row = filled(data.rows(), 0);
  for (Index i = 0; i < weights.size(); ++i)
    by_row[at(rows, i)] = std::max(weights[i], std::numeric_limits<double>::min());
  Dataset reweighted = data;
  reweighted.weights = &by_row;
  const MomentSummary moments = std::move(banded_moments(reweighted, {&rows, 1}).front());
  const Index m = std::ssize(features);
  const VectorXd scales = select(centring.scale, features);
  VectorXd means = filled(m + 1, 1);
  for (Index k = 0; k < m; ++k) {
    const Index j = at(features, k);
    means[k] =
        ((moments.centre.origin[j] - centring.origin[j]) + (moments.centre.offset[j] - centring.offset[j])) * scales[k];
  }
  MatrixXd result = zeros(m + 1, m + 1);
  for (Index k = 0; k <= m; ++k) {
    for (Index l = k; l < m; ++l) {
      const auto [low, high] = std::minmax(at(features, k), at(features, l));
      result(l, k) = moments.scatter.values(high, low) * scales[k] * scales[l];
    }
    add_scaled(&result(k, k), moments.centre.weight * means[k], &means[k], m + 1 - k);
  }
  mirror_lower(result);
  return result;
}

FOLDWISE_ENTRY SquareSummary banded_squares(const Dataset& data, IndexSpan rows) {
  constexpr Index height = 1024;
  const Index p = data.features();
  const Index count = std::ssize(rows);
  const Index chunks = std::clamp<Index>(count / (4 * p + 8 * height), 1, 16);
  // The columns are the sums and the sums of squares. The last row is the total weight, summed in the same order.
  const MatrixXd sums = sum_chunks(p + 1, 2, chunks, 4 * to_double(count) * data.layout().mean_entries,
                                   [&](Index chunk, View sum, Scratch& /*scratch*/) {
                                     const IndexSpan own = share_of(rows, chunk, chunks);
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
