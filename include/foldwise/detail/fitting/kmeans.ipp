#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/summarise.hpp>
#include <foldwise/detail/solvers/kmeans/kmeans.hpp>
#include <foldwise/detail/solvers/kmeans/nearest_centroid.hpp>
#include <foldwise/preprocessing/kmeans.hpp>

namespace foldwise {

namespace detail {

FOLDWISE_ENTRY void check_centroids(std::string_view caller, std::string_view name, const MatrixXd& centroids) {
  check_finite(caller, name, centroids);
  for (Index j = 0; j < centroids.cols(); ++j) {
    for (Index c = 0; c < centroids.rows(); ++c) {
      if (std::abs(centroids(c, j)) > largest_value)
        reject(caller, name, "(", c, ", ", j, ") is ", centroids(c, j), "; its size must be at most ", largest_value);
    }
  }
}

}  // namespace detail

FOLDWISE_ENTRY KMeansModel::KMeansModel(Eigen::MatrixXd centroids, Eigen::VectorXi labels, double inertia,
                                        Index iterations, bool converged)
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
  detail::check_at_least(caller, "iterations", iterations, 0);
}

FOLDWISE_ENTRY std::vector<std::string> KMeansModel::feature_names(std::vector<std::string> names) const {
  detail::check_names("KMeans::feature_names", names, inputs());
  names.clear();
  for (Index c = 0; c < clusters(); ++c) names.push_back(detail::join({"cluster", c}));
  return names;
}

FOLDWISE_ENTRY void KMeansModel::reject_rows(std::string_view caller, const detail::Source& x) {
  x.check(caller);
  detail::reject(caller, "X is so large that a squared distance overflows");
}

FOLDWISE_ENTRY Eigen::VectorXi KMeansModel::nearest(std::string_view caller, const detail::Source& x) const {
  detail::check_columns(caller, x.cols(), inputs());
  Eigen::VectorXi result = detail::nearest_centroids(x, columns_);
  if (std::count(result.data(), result.data() + result.size(), -1) > 0) reject_rows(caller, x);
  return result;
}

FOLDWISE_ENTRY Eigen::MatrixXd KMeansModel::distances(std::string_view caller, const detail::Source& x) const {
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

FOLDWISE_ENTRY bool operator==(const KMeans& a, const KMeans& b) {
  const Eigen::MatrixXd& first = a.initial_centroids;
  const Eigen::MatrixXd& second = b.initial_centroids;
  return a.clusters == b.clusters && a.restarts == b.restarts && a.seed == b.seed && a.tolerance == b.tolerance &&
         a.max_iterations == b.max_iterations && first.rows() == second.rows() &&
         std::equal(first.data(), first.data() + first.size(), second.data(), second.data() + second.size());
}

FOLDWISE_ENTRY KMeansModel KMeans::fit_source(const detail::Source& x, const Eigen::VectorXd* weights) const {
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

FOLDWISE_ENTRY void KMeans::check_settings(const TrainingSet& set) const {
  using detail::reject;
  const std::string_view caller = set.data().caller;
  if (set.features() == 0) reject(caller, "X is ", set.data().rows(), " x 0; it needs at least one column");
  if (clusters < 1 || clusters > set.rows()) {
    reject(caller, "clusters is ", clusters, "; it must be from 1 to the number of rows",
           set.rows() < set.data().rows() ? " with any weight, " : ", ", set.rows());
  }
  if (restarts < 1 || restarts > most_restarts)
    reject(caller, "restarts is ", restarts, "; it must be from 1 to ", most_restarts);
  detail::check_at_least(caller, "max_iterations", max_iterations, 1);
  detail::check_non_negative(caller, "tolerance", tolerance);
  const Eigen::MatrixXd& start = initial_centroids;
  if (start.rows() > 0 && (start.rows() != clusters || start.cols() != set.features())) {
    reject(caller, "initial_centroids is ", start.rows(), " x ", start.cols(), "; it must be clusters x features, ",
           clusters, " x ", set.features());
  }
  detail::check_centroids(caller, "initial_centroids", start);
}

}  // namespace foldwise
