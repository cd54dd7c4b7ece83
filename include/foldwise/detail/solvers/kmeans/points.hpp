#pragma once

#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/dense_source.hpp>
#include <foldwise/detail/solvers/kmeans/row_tile.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// A training set's rows as weighted points, each contiguous. They are copied unless X already holds them so.
class Points {
 public:
  explicit Points(const TrainingSet& set)
      : weights_(set.data().weights_of(set.row_indices())), values_(lay_out(set)), source_(values_.transposed()) {}

  [[nodiscard]] Index size() const { return values_.cols; }
  [[nodiscard]] Index dimensions() const { return values_.rows; }
  [[nodiscard]] ConstView values() const { return values_; }
  [[nodiscard]] const double* operator[](Index i) const { return values_.column(i); }
  /// The weights, which are all positive.
  [[nodiscard]] const VectorXd& weights() const { return weights_; }
  [[nodiscard]] const Source& source() const { return source_; }

 private:
  ConstView lay_out(const TrainingSet& set) {
    const Dataset& data = set.data();
    const ConstView x = data.in_place();
    if (x.data != nullptr && (x.col_step == 1 || x.cols == 1) && set.rows() == x.rows) return x.transposed();
    check_memory(data.caller, "a copy of the rows", bytes_of(set.rows(), set.features()), data.memory_limit);
    copy_ = allocate(set.features(), set.rows());
    constexpr Index height = 8192;
    const Index tasks = divide_up(set.rows(), height);
    parallel_for(tasks, threads_for(tasks, to_double(copy_.size())), [&](Index task, Index /*worker*/) {
      RowTile tile;
      const IndexSpan own = slice(set.row_indices(), task * height, height);
      for (Index first = 0; first < std::ssize(own); first += RowTile::most_rows) {
        const IndexSpan rows = slice(own, first, RowTile::most_rows);
        copy(tile.read(*data.x, rows).row_range(0, std::ssize(rows)),
             view(copy_).column_range(task * height + first, std::ssize(rows)).transposed());
      }
    });
    return copy_;
  }

  VectorXd weights_;
  MatrixXd copy_;
  ConstView values_;
  DenseSource<double> source_;
};

/// The weighted mean of each cluster, kept up to date as points move. Sums are taken about one of the cluster's own
/// points, so that offsets cost no digits.
class ClusterSums {
 public:
  /// Borrows the points.
  ClusterSums(const Points& points, Index clusters)
      : points_(points), anchors_(zeros(points.dimensions(), clusters)), counts_(to_size(clusters)) {}

  void recount(const Eigen::VectorXi& labels) {
    const Index p = points_.dimensions();
    std::fill(counts_.begin(), counts_.end(), 0);
    for (Index i = 0; i < labels.size(); ++i) {
      if (at(counts_, labels[i])++ == 0) std::copy_n(points_[i], p, view(anchors_).column(labels[i]));
    }
    constexpr Index height = 4096;
    sums_ = sum_chunks(p + 1, anchors_.cols(), divide_up(labels.size(), height), to_double(labels.size() * (p + 8)) / 4,
                       [&](Index chunk, View sums, Scratch& /*scratch*/) {
                         const Index end = std::min<Index>((chunk + 1) * height, labels.size());
                         add(sums, chunk * height, end, labels.data() + chunk * height, 1);
                       });
    heaviest_ = to_matrix(view(sums_).row_range(p, 1).transposed());
    is_sound_ = true;
  }

  void move(Index point, int from, int to) {
    const Index p = points_.dimensions();
    add(sums_, point, point + 1, &from, -1);
    add(sums_, point, point + 1, &to, 1);
    --at(counts_, from);
    heaviest_[to] = std::max(heaviest_[to], sums_(p, to));
    if (at(counts_, to)++ == 0 || sums_(p, from) < 1e-4 * heaviest_[from]) is_sound_ = false;
  }

  /// False if subtraction has cancelled digits, so that the sums need a `recount`.
  [[nodiscard]] bool is_sound() const { return is_sound_; }
  [[nodiscard]] bool is_empty(Index cluster) const { return at(counts_, cluster) == 0; }
  [[nodiscard]] bool has_empty() const { return std::find(counts_.begin(), counts_.end(), 0) != counts_.end(); }

  /// Sets the columns of the clusters that are not empty.
  void set_means(View centroids) const {
    const Index p = points_.dimensions();
    for (Index c = 0; c < centroids.cols; ++c) {
      for (Index j = 0; j < p && !is_empty(c); ++j) centroids(j, c) = anchors_(j, c) + sums_(j, c) / sums_(p, c);
    }
  }

 private:
  /// Adds the points from `first` to `end`, whose labels start at `labels`, times `sign`.
  void add(View sums, Index first, Index end, const int* labels, double sign) const {
    with_packs([=, this, anchors = view(anchors_)]<class P>() FOLDWISE_INLINE {
      const Index p = anchors.rows;
      for (Index i = first; i < end; ++i) {
        const double weight = sign * points_.weights()[i];
        const double* x = points_[i];
        const double* anchor = anchors.column(labels[i - first]);
        double* sum = sums.column(labels[i - first]);
        Index j = 0;
        FOLDWISE_NO_UNROLL for (; j + P::width <= p; j += P::width) P::load(sum + j)
            .plus_product(P::all(weight), P::load(x + j) - P::load(anchor + j))
            .store(sum + j);
        FOLDWISE_NO_UNROLL for (; j < p; ++j) sum[j] += weight * (x[j] - anchor[j]);
        sum[p] += weight;
      }
    });
  }

  const Points& points_;
  MatrixXd anchors_;
  MatrixXd sums_;  ///< A column per cluster, with its weight last.
  Indices counts_;
  VectorXd heaviest_;  ///< Each cluster's greatest weight since the last recount.
  bool is_sound_ = false;
};

}  // namespace foldwise::detail
