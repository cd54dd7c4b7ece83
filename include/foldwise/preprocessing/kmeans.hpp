#pragma once

#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise {
namespace detail {

void check_centroids(std::string_view caller, std::string_view name, const MatrixXd& centroids);

}  // namespace detail

/// A fitted `KMeans`.
class KMeansModel {
 public:
  using fast_paths_of = KMeansModel;

  /// The arguments are the accessors' values. The centroids alone suffice for `predict` and `transform`.
  explicit KMeansModel(Eigen::MatrixXd centroids, Eigen::VectorXi labels = {}, double inertia = 0, Index iterations = 0,
                       bool converged = true);

  [[nodiscard]] Index clusters() const { return centroids_.rows(); }
  [[nodiscard]] Index inputs() const { return centroids_.cols(); }
  /// The number of columns that `transform` gives.
  [[nodiscard]] Index columns() const { return clusters(); }

  /// Clusters x features.
  [[nodiscard]] const Eigen::MatrixXd& centroids() const& { return centroids_; }
  [[nodiscard]] Eigen::MatrixXd centroids() const&& { return centroids_; }
  /// The nearest centroid of each training row.
  [[nodiscard]] const Eigen::VectorXi& labels() const& { return labels_; }
  [[nodiscard]] Eigen::VectorXi labels() const&& { return labels_; }
  /// The weighted sum of the training rows' squared distances to their centroids.
  [[nodiscard]] double inertia() const { return inertia_; }
  /// The iterations of the restart that won.
  [[nodiscard]] Index iterations() const { return iterations_; }
  /// False if that restart was stopped by `max_iterations`.
  [[nodiscard]] bool converged() const { return converged_; }

  /// The nearest centroid of each row; a tie goes to the first.
  template <DenseData X>
  [[nodiscard]] Eigen::VectorXi predict(const X& x) const {
    return nearest("KMeans::predict", *detail::source_of(x));
  }

  /// Rows x clusters: the distance to each centroid, always in double.
  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd transform(const X& x) const {
    return distances("KMeans::transform", *detail::source_of(x));
  }

  /// The distance to centroid `c` of the sample whose feature j is `input(j)`.
  template <std::invocable<Index> Input>
  [[nodiscard]] double transform_from(const Input& input, Index c) const {
    double sum = 0;
    for (Index j = 0; j < inputs(); ++j) sum += detail::square(input(j) - columns_(j, c));
    return std::sqrt(sum);
  }

  /// The nearest centroid of that sample.
  template <std::invocable<Index> Input>
  [[nodiscard]] int predict_from(const Input& input) const {
    Index nearest = 0;
    double least = transform_from(input, 0);
    for (Index c = 1; c < clusters(); ++c) {
      const double distance = transform_from(input, c);
      if (distance < least) nearest = c;
      least = std::min(least, distance);
    }
    if (!detail::is_finite(least))
      detail::reject("predict_one", "the sample is so large that a squared distance overflows");
    return static_cast<int>(nearest);
  }

  [[nodiscard]] std::vector<std::string> feature_names(std::vector<std::string> names) const;

 private:
  [[noreturn]] static void reject_rows(std::string_view caller, const detail::Source& x);
  [[nodiscard]] Eigen::VectorXi nearest(std::string_view caller, const detail::Source& x) const;
  [[nodiscard]] Eigen::MatrixXd distances(std::string_view caller, const detail::Source& x) const;

  Eigen::MatrixXd centroids_;
  Eigen::MatrixXd columns_;  ///< The transpose, as the kernels want it.
  Eigen::VectorXi labels_;
  double inertia_;
  Index iterations_;
  bool converged_;
};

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
    return fit_source(*detail::source_of(x), nullptr);
  }

  template <DenseData X>
  [[nodiscard]] KMeansModel fit(const X& x, const Weights& weights) const {
    return fit_source(*detail::source_of(x), &weights.values);
  }

  /// A bare second argument is the targets, which clustering ignores.
  template <DenseData X, DenseData Y, std::same_as<Weights>... W>
  [[nodiscard]] KMeansModel fit(const X& x, const Y& /*y*/, const W&... weights) const {
    return fit(x, weights...);
  }

  [[nodiscard]] bool simpler_than(const KMeans& other) const { return clusters < other.clusters; }

  friend bool operator==(const KMeans& a, const KMeans& b);

  using fast_paths_of = KMeans;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_multiple_targets = true;

 private:
  [[nodiscard]] KMeansModel fit_source(const detail::Source& x, const Eigen::VectorXd* weights) const;
  void check_settings(const TrainingSet& set) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/kmeans.ipp>
#endif
