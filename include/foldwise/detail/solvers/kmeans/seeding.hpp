#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/solvers/kmeans/distances.hpp>
#include <foldwise/detail/solvers/kmeans/points.hpp>

namespace foldwise::detail {

/// Draws positions with chances in proportion to weights times factors, by inverting their running sum. A row of weight
/// 2 is therefore drawn exactly when one of two neighbouring copies of it would be.
class ProportionalDraws {
 public:
  /// Borrows both.
  ProportionalDraws(const VectorXd& weights, const double* factors) : weights_(weights), factors_(factors) {
    for (Index first = 0; first < weights.size(); first += run)
      sums_.push_back(sums_.back() + dot(&weights[first], factors + first, std::min(run, weights.size() - first)));
  }

  /// Draws a position. It is 0 if every chance is zero.
  Index operator()(Random& random) const {
    const double target = random.uniform() * sums_.back();
    const Index block = std::upper_bound(sums_.begin(), sums_.end() - 1, target) - sums_.begin() - 1;
    double sum = at(sums_, block);
    Index chosen = 0;
    for (Index i = block * run; i < std::min<Index>((block + 1) * run, weights_.size()) && sum <= target; ++i) {
      sum += weights_[i] * factors_[i];
      if (factors_[i] > 0) chosen = i;
    }
    return chosen;
  }

 private:
  static constexpr Index run = 512;

  const VectorXd& weights_;
  const double* factors_;
  std::vector<double> sums_{0};
};

/// Whether one inertia is below another by more than rounding, which must not choose between equals.
inline bool is_clearly_less(double inertia, double other) { return inertia < other * (1 - 1e-12); }

/// Greedy k-means++: each centroid is the best of a few points, drawn in proportion to their weighted squared distances
/// from the centroids so far. The centroids are columns.
inline MatrixXd kmeans_plus_plus(const Points& points, Index clusters, Random random) {
  const Index n = points.size();
  const Index p = points.dimensions();
  const Index trials = 2 + static_cast<Index>(std::log(to_double(clusters)));
  MatrixXd centroids(p, clusters);
  MatrixXd outcomes = allocate(n, trials);
  VectorXd nearest = filled(n, 1);
  for (Index c = 0; c < clusters; ++c) {
    const ProportionalDraws draw(points.weights(), nearest.data());
    MatrixXd candidates(p, c == 0 ? 1 : trials);
    for (Index t = 0; t < candidates.cols(); ++t) std::copy_n(points[draw(random)], p, view(candidates).column(t));
    if (c == 0) nearest = filled(n, infinity);
    for_each_squared_distances(points.source(), candidates, [&](Index first, ConstView squares) {
      const double* so_far = &nearest[first];
      for (Index t = 0; t < squares.cols; ++t) {
        std::transform(so_far, so_far + squares.rows, squares.column(t), &outcomes(first, t),
                       [](double a, double b) { return b < a ? b : a; });
      }
    });
    Index best = 0;
    double least = infinity;
    for (Index t = 0; t < candidates.cols(); ++t) {
      const double inertia = dot(points.weights().data(), &outcomes(0, t), n);
      if (!is_clearly_less(inertia, least)) continue;
      best = t;
      least = inertia;
    }
    std::copy_n(view(candidates).column(best), p, view(centroids).column(c));
    std::copy_n(&outcomes(0, best), n, nearest.data());
  }
  return centroids;
}

}  // namespace foldwise::detail
