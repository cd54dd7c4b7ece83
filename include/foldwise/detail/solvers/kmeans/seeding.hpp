#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/solvers/kmeans/distances.hpp>
#include <foldwise/detail/solvers/kmeans/points.hpp>

namespace foldwise::detail {

/// Draws `count` positions with chances in proportion to weights times factors, by inverting their running sum. A row
/// of weight 2 is therefore drawn exactly when one of two neighbouring copies of it would be.
inline Indices draw_in_proportion(const VectorXd& weights, const VectorXd& factors, Index count, Random& random) {
  constexpr Index run = 512;  // the sum is kept only at the start of each run of this many rows
  std::vector<double> sums{0};
  for (Index first = 0; first < weights.size(); first += run)
    sums.push_back(sums.back() + dot(&weights[first], &factors[first], std::min(run, weights.size() - first)));
  Indices drawn(to_size(count), 0);
  for (Index& chosen : drawn) {
    const double target = random.uniform() * sums.back();
    const Index block = std::upper_bound(sums.begin(), sums.end() - 1, target) - sums.begin() - 1;
    double sum = at(sums, block);
    for (Index i = block * run; i < std::min<Index>((block + 1) * run, weights.size()) && sum <= target; ++i) {
      sum += weights[i] * factors[i];
      if (factors[i] > 0) chosen = i;
    }
  }
  return drawn;
}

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
    const Indices drawn = draw_in_proportion(points.weights(), nearest, c == 0 ? 1 : trials, random);
    const MatrixXd candidates = select_columns(points.values(), drawn);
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
