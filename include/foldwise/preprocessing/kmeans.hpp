#pragma once

#include <foldwise/detail/solvers/kmeans/kmeans.hpp>
#include <foldwise/preprocessing/kmeans_model.hpp>

namespace foldwise {

/// Seeks the centroids that minimise the inertia, the weighted sum of the rows' squared distances to their nearest
/// centroid, by Lloyd's iteration from k-means++ starts. As a transformer it gives the distances to the centroids.
struct KMeans {
  static constexpr Index most_restarts = 1'000'000;

  Index clusters = 8;
  /// The runs, each from a start of its own. The least inertia wins.
  Index restarts = 10;
  std::uint64_t seed = 0;
  /// Clusters x features. If given, there is one run, from here.
  Eigen::MatrixXd initial_centroids = {};
  /// A run ends when no label changes, or when the centroids' squared moves sum to at most this times the features'
  /// mean variance.
  double tolerance = 0;
  /// A run that gets this far ends too, without an error: every iteration gives a usable clustering.
  Index max_iterations = 300;

  template <DenseData X>
  [[nodiscard]] KMeansModel fit(const X& x) const {
    return fit_source(detail::source_of(x), nullptr);
  }

  template <DenseData X>
  [[nodiscard]] KMeansModel fit(const X& x, const Weights& weights) const {
    return fit_source(detail::source_of(x), &weights.values);
  }

  /// A bare second argument is the targets, which clustering ignores.
  template <DenseData X, DenseData Y, std::same_as<Weights>... W>
  [[nodiscard]] KMeansModel fit(const X& x, const Y& /*y*/, const W&... weights) const {
    return fit(x, weights...);
  }

  [[nodiscard]] bool simpler_than(const KMeans& other) const { return clusters < other.clusters; }

  friend bool operator==(const KMeans& a, const KMeans& b) {
    const Eigen::MatrixXd& first = a.initial_centroids;
    const Eigen::MatrixXd& second = b.initial_centroids;
    return a.clusters == b.clusters && a.restarts == b.restarts && a.seed == b.seed && a.tolerance == b.tolerance &&
           a.max_iterations == b.max_iterations && first.rows() == second.rows() &&
           std::equal(first.data(), first.data() + first.size(), second.data(), second.data() + second.size());
  }

  using fast_paths_of = KMeans;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_multiple_targets = true;

 private:
  [[nodiscard]] KMeansModel fit_source(const detail::Source& x, const Eigen::VectorXd* weights) const {
    const detail::Dataset data{.caller = "KMeans::fit", .x = &x, .weights = weights};
    data.check_rows_and_weights();
    const TrainingSet set(data);
    check_settings(set);
    detail::Clustering result = detail::kmeans(set, {.clusters = clusters,
                                                     .restarts = restarts,
                                                     .seed = seed,
                                                     .max_iterations = max_iterations,
                                                     .tolerance = tolerance,
                                                     .start = initial_centroids});
    return KMeansModel(detail::to_matrix(detail::view(result.centroids).transposed()), std::move(result.labels),
                       result.inertia, result.iterations, result.converged);
  }

  void check_settings(const TrainingSet& set) const {
    using detail::reject;
    const std::string_view caller = set.data().caller;
    if (set.features() == 0) reject(caller, "X is ", set.data().rows(), " x 0; it needs at least one column");
    if (clusters < 1 || clusters > set.rows()) {
      reject(caller, "clusters is ", clusters, "; it must be from 1 to the number of rows",
             set.rows() < set.data().rows() ? " with any weight, " : ", ", set.rows());
    }
    if (restarts < 1 || restarts > most_restarts)
      reject(caller, "restarts is ", restarts, "; it must be from 1 to ", most_restarts);
    if (max_iterations < 1) reject(caller, "max_iterations is ", max_iterations, "; it must be at least 1");
    detail::check_non_negative(caller, "tolerance", tolerance);
    const Eigen::MatrixXd& start = initial_centroids;
    if (start.rows() > 0 && (start.rows() != clusters || start.cols() != set.features())) {
      reject(caller, "initial_centroids is ", start.rows(), " x ", start.cols(), "; it must be clusters x features, ",
             clusters, " x ", set.features());
    }
    detail::check_centroids(caller, "initial_centroids", start);
  }
};

}  // namespace foldwise
