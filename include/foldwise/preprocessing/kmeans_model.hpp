#pragma once

#include <foldwise/detail/solvers/kmeans/nearest_centroid.hpp>

namespace foldwise {
namespace detail {

inline void check_centroids(std::string_view caller, std::string_view name, const MatrixXd& centroids) {
  constexpr double largest = 1e140;
  check_finite(caller, name, centroids);
  for (Index j = 0; j < centroids.cols(); ++j) {
    for (Index c = 0; c < centroids.rows(); ++c) {
      if (std::abs(centroids(c, j)) > largest)
        reject(caller, name, "(", c, ", ", j, ") is ", centroids(c, j), "; its size must be at most ", largest);
    }
  }
}

}  // namespace detail

/// A fitted `KMeans`.
class KMeansModel {
 public:
  using fast_paths_of = KMeansModel;

  /// The arguments are the accessors' values. The centroids alone suffice for `predict` and `transform`.
  explicit KMeansModel(Eigen::MatrixXd centroids, Eigen::VectorXi labels = {}, double inertia = 0, Index iterations = 0,
                       bool converged = true)
      : centroids_(std::move(centroids)),
        columns_(detail::to_matrix(detail::view(centroids_).transposed())),
        labels_(std::move(labels)),
        inertia_(inertia),
        iterations_(iterations),
        converged_(converged) {
    constexpr const char* caller = "KMeansModel";
    if (clusters() == 0) detail::reject(caller, "centroids has no rows; it needs one per cluster");
    detail::check_centroids(caller, "centroids", centroids_);
    for (Index i = 0; i < labels_.size(); ++i) {
      if (labels_[i] < 0 || labels_[i] >= clusters())
        detail::reject(caller, "labels(", i, ") is ", labels_[i], "; it must be from 0 to ", clusters() - 1);
    }
    detail::check_non_negative(caller, "inertia", inertia);
    if (iterations < 0) detail::reject(caller, "iterations is ", iterations, "; it must not be negative");
  }

  [[nodiscard]] Index clusters() const { return centroids_.rows(); }
  [[nodiscard]] Index inputs() const { return centroids_.cols(); }
  /// Of `transform`.
  [[nodiscard]] Index columns() const { return clusters(); }

  /// Clusters x features.
  [[nodiscard]] const Eigen::MatrixXd& centroids() const& { return centroids_; }
  [[nodiscard]] Eigen::MatrixXd centroids() const&& { return centroids_; }
  /// The nearest centroid of each training row.
  [[nodiscard]] const Eigen::VectorXi& labels() const& { return labels_; }
  [[nodiscard]] Eigen::VectorXi labels() const&& { return labels_; }
  /// The weighted sum of the training rows' squared distances to their centroids.
  [[nodiscard]] double inertia() const { return inertia_; }
  /// Of the restart that won.
  [[nodiscard]] Index iterations() const { return iterations_; }
  /// False if that restart was stopped by `max_iterations`.
  [[nodiscard]] bool converged() const { return converged_; }

  /// The nearest centroid of each row; a tie goes to the first.
  template <DenseData X>
  [[nodiscard]] Eigen::VectorXi predict(const X& x) const {
    return nearest("KMeans::predict", detail::source_of(x));
  }

  /// Rows x clusters: the distance to each centroid, always in double.
  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd transform(const X& x) const {
    return distances("KMeans::transform", detail::source_of(x));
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
    std::pair nearest(detail::infinity, Index{-1});
    for (Index c = 0; c < clusters(); ++c) nearest = std::min(nearest, std::pair(transform_from(input, c), c));
    if (nearest.second < 0) detail::reject("predict_one", "the sample is so large that a squared distance overflows");
    return static_cast<int>(nearest.second);
  }

  [[nodiscard]] std::vector<std::string> feature_names(std::vector<std::string> names) const {
    detail::check_names("KMeans::feature_names", names, inputs());
    names.clear();
    for (Index c = 0; c < clusters(); ++c) names.push_back(detail::join({"cluster", c}));
    return names;
  }

 private:
  [[noreturn]] static void reject_rows(std::string_view caller, const detail::Source& x) {
    x.check(caller);
    detail::reject(caller, "X is so large that a squared distance overflows");
  }

  [[nodiscard]] Eigen::VectorXi nearest(std::string_view caller, const detail::Source& x) const {
    detail::check_columns(caller, x.cols(), inputs());
    Eigen::VectorXi result = detail::nearest_centroids(x, columns_);
    if (std::count(result.data(), result.data() + result.size(), -1) > 0) reject_rows(caller, x);
    return result;
  }

  [[nodiscard]] Eigen::MatrixXd distances(std::string_view caller, const detail::Source& x) const {
    using namespace detail;
    check_columns(caller, x.cols(), inputs());
    check_memory(caller, "the distances", bytes_of(x.rows(), clusters()), default_memory_limit);
    MatrixXd result = allocate(x.rows(), clusters());
    for_each_squared_distances(x, columns_, [&](Index first, ConstView squares) {
      for (Index c = 0; c < squares.cols; ++c) {
        const double* column = squares.column(c);
        if (!all_finite(column, squares.rows)) reject_rows(caller, x);
        std::transform(column, column + squares.rows, &result(first, c), [](double value) { return std::sqrt(value); });
      }
    });
    return result;
  }

  Eigen::MatrixXd centroids_;
  Eigen::MatrixXd columns_;  ///< The transpose, as the kernels want it.
  Eigen::VectorXi labels_;
  double inertia_;
  Index iterations_;
  bool converged_;
};

}  // namespace foldwise
