#pragma once

#include <foldwise/detail/solvers/kmeans/points.hpp>

namespace foldwise::detail {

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
