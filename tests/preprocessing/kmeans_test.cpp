#include <algorithm>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <foldwise/preprocessing/kmeans.hpp>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace kmeans_test {

using namespace support;

static_assert(fw::Transformer<fw::KMeans>);

/// Lloyd's iteration by its definition, for starts that leave no cluster empty.
fw::KMeansModel plain_lloyd(const Problem& problem, MatrixXd centroids, Index iterations) {
  const MatrixXd& X = problem.X;
  const VectorXd weights = problem.weights_or_ones();
  Eigen::VectorXi labels(X.rows());
  for (;; --iterations) {
    MatrixXd sums = 0 * centroids;
    VectorXd totals = VectorXd::Zero(centroids.rows());
    double inertia = 0;
    for (Index i = 0; i < X.rows(); ++i) {
      inertia += weights(i) * (centroids.rowwise() - X.row(i)).rowwise().squaredNorm().minCoeff(&labels(i));
      sums.row(labels(i)) += weights(i) * X.row(i);
      totals(labels(i)) += weights(i);
    }
    if (iterations == 0) return fw::KMeansModel(centroids, labels, inertia);
    centroids = totals.cwiseInverse().asDiagonal() * sums;
  }
}

VectorXd sorted(const MatrixXd& values) {
  VectorXd result = values.col(0);
  std::sort(result.data(), result.data() + result.size());
  return result;
}

TEST_CASE("KMeans takes exactly the steps of plain Lloyd, with every kernel", "[kernels]") {
  Problem problem = make_problem({.rows = 400, .columns = GENERATE(2, 11), .weighted = true});
  if (GENERATE(false, true)) problem.weights(17) = 1e18;
  const MatrixXd start = problem.X.topRows(7);
  const Index iterations = GENERATE(1, 9);
  const auto expected = plain_lloyd(problem, start, iterations);
  const auto model = fw::KMeans{.clusters = 7, .initial_centroids = start, .max_iterations = iterations}.fit(
      problem.X, fw::Weights{problem.weights});
  CHECK(model.labels() == expected.labels());
  CHECK(relative_error(model.centroids(), expected.centroids()) < 1e-13);
  CHECK(relative_error(model.inertia(), expected.inertia()) < 1e-12);
}

TEST_CASE("KMeans finds the known optimum of iris, and says when it has converged") {
  const MatrixXd X = classic_problem("iris").X;
  const auto model = fw::KMeans{.clusters = 3}.fit(X);
  CHECK(rounds_to(model.inertia(), 78.851441, 6));  // scikit-learn 1.9
  CHECK(model.converged());
  CHECK(model.predict(X) == model.labels());
  CHECK(relative_error(model.transform(X).rowwise().minCoeff().squaredNorm(), model.inertia()) < 1e-14);

  fw::KMeans slow{.clusters = 3, .initial_centroids = X.topRows(3)};
  CHECK(slow.fit(X).iterations() == 12);  // scikit-learn's n_iter_
  slow.tolerance = 0.01;
  CHECK(slow.fit(X).iterations() == 4);
  slow.max_iterations = 2;
  CHECK_FALSE(slow.fit(X).converged());
}

TEST_CASE("k-means++ finds every one of many small, separate clusters, and restarts only help") {
  Random random(2);
  MatrixXd X = random.noise(200, 2);
  for (Index i = 0; i < 22; ++i) X(i, 0) += 1e3 * static_cast<double>(1 + i % 11);
  const auto seed = static_cast<std::uint64_t>(GENERATE(range(0, 5)));
  const auto inertia = [&](Index clusters, Index restarts) {
    return fw::KMeans{clusters, restarts, seed}.fit(X).inertia();
  };
  CHECK(inertia(12, 1) < 1e3);
  CHECK(inertia(20, 6) <= inertia(20, 1));
  CHECK(fw::KMeans{20, 1, seed}.fit(X).labels() != fw::KMeans{20, 1, seed + 1}.fit(X).labels());
}

TEST_CASE("KMeans loses nothing to offsets, units, outliers or constant columns") {
  const MatrixXd x = column_of({0, 1, 10, 11});
  const fw::KMeans two{.clusters = 2};
  CHECK(two.fit(MatrixXd(x.array() + 1e9)).inertia() == 1);
  for (const double unit : {1e-30, 1e30})
    CHECK(relative_error(two.fit(MatrixXd(unit * x)).inertia(), unit * unit) < 1e-14);
  const auto model = fw::KMeans{.clusters = 3}.fit(MatrixXd{{1e15, 0.1}, {0, 0.1}, {1, 0.1}, {10, 0.1}, {11, 0.1}});
  CHECK(identical(sorted(model.centroids()), vector_of({0.5, 10.5, 1e15})));
  CHECK(model.inertia() == 1);
}

TEST_CASE("An empty cluster goes to the farthest point, and too few distinct points end at once") {
  const MatrixXd x = column_of({0, 1, 10, 11, 30, 30});
  const auto model = fw::KMeans{.clusters = 3, .initial_centroids = column_of({5, 1e3, 1e3})}.fit(x);
  CHECK(identical(sorted(model.centroids()), vector_of({0.5, 10.5, 30})));
  const auto equal = fw::KMeans{.clusters = 2}.fit(MatrixXd(MatrixXd::Constant(4, 2, 0.1)));
  CHECK(identical(equal.centroids(), MatrixXd::Constant(2, 2, 0.1)));
  CHECK(equal.inertia() == 0);
  CHECK(equal.iterations() == 1);
}

TEST_CASE("KMeans treats integer weights as repeated rows, and labels the rows without weight") {
  Problem problem = make_problem({.rows = 700, .columns = 2, .weighted = true});
  problem.X(3, 0) = 1e6;
  problem.weights(3) = 0;
  const fw::KMeans kmeans{.clusters = 5, .restarts = 2};
  const auto weighted = kmeans.fit(problem.X, fw::Weights{problem.weights});
  const auto repeated = kmeans.fit(problem.with_repeated_rows().X);
  CHECK(relative_error(weighted.centroids(), repeated.centroids()) < 1e-13);
  CHECK(relative_error(weighted.inertia(), repeated.inertia()) < 1e-13);
  CHECK(weighted.labels() == repeated.predict(problem.X));
}

TEST_CASE("KMeans gives the same bits for any layout and number of threads", "[threads]") {
  const Eigen::MatrixXf floats = Random(3).noise(12'000, 6).cast<float>();
  const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_rows = floats.cast<double>();
  const fw::KMeans kmeans{.clusters = 20, .restarts = GENERATE(1, 2), .max_iterations = 3};
  const auto parallel = kmeans.fit(by_rows);
  const fw::ThreadLimit limit{1};
  const auto serial = kmeans.fit(floats);
  CHECK(identical(parallel.centroids(), serial.centroids()));
  CHECK(parallel.inertia() == serial.inertia());
  CHECK(serial.predict(floats) == parallel.labels());
}

TEST_CASE("The number of clusters can be tuned in a pipeline") {
  const auto pipeline = [](Index clusters) { return fw::Pipeline{fw::KMeans{clusters, 2}, fw::Ridge{1e-3}}; };
  CHECK(fw::check_estimator(pipeline(3)));
  // Four groups on a line, with alternating targets: three distances cannot span them.
  Problem groups{0.01 * Random(4).noise(80, 1), VectorXd(80)};
  for (Index i = 0; i < 80; ++i) {
    groups.X(i, 0) += static_cast<double>(i % 4);
    groups.y(i) = static_cast<double>(i % 2);
  }
  const auto search =
      fw::grid_search(std::vector{pipeline(1), pipeline(4), pipeline(2)}, groups.X, groups.y, fw::KFold{});
  CHECK(search.best_score() < 1e-3);
  CHECK(search.mean_scores()(0) > 0.2);
  CHECK(search.best_model().feature_names({"x"}).front() == "cluster0");
  CHECK(pipeline(2).simpler_than(pipeline(3)));
}

TEST_CASE("A clustering is rebuilt from its accessors, and bad arguments are refused") {
  const MatrixXd x = column_of({0, 1, 10, 11});
  const auto model = fw::KMeans{.clusters = 2}.fit(x);
  const fw::KMeansModel rebuilt(model.centroids(), model.labels(), model.inertia(), model.iterations(),
                                model.converged());
  CHECK(identical(rebuilt.transform(x), model.transform(x)));
  check_rejects([&] { return fw::KMeansModel(MatrixXd(0, 1)); }, {"centroids has no rows"});
  check_rejects([&] { return fw::KMeansModel(x, Eigen::VectorXi::Constant(2, 4)); }, {"labels(0) is 4"});
  const auto refuses = [&](const fw::KMeans& kmeans, const char* words) {
    check_rejects([&] { return kmeans.fit(x); }, {"KMeans::fit", words});
  };
  refuses({.clusters = 5}, "clusters is 5");
  refuses({.clusters = 2, .restarts = 0}, "restarts is 0");
  refuses({.clusters = 2, .initial_centroids = x}, "initial_centroids is 4 x 1");
  refuses({.clusters = 1, .initial_centroids = column_of({infinity})}, "initial_centroids(0) is inf");
  refuses({.clusters = 2, .tolerance = -1}, "tolerance is -1");
  refuses({.clusters = 2, .max_iterations = 0}, "max_iterations is 0");
  for (const double value : {not_a_number, infinity, -infinity}) {
    const MatrixXd bad = column_of({0, value, 2});
    check_rejects([&] { return fw::KMeans{.clusters = 2}.fit(bad); }, {"X(1, 0) is"});
    check_rejects([&] { return model.predict(bad); }, {"KMeans::predict", "X(1, 0) is"});
    check_rejects([&] { return model.transform(bad); }, {"KMeans::transform", "X(1, 0) is"});
  }
  check_rejects([&] { return model.predict(column_of({1e200})); }, {"overflows"});
  check_rejects([&] { return model.predict(MatrixXd{{1, 2}}); }, {"2 columns"});
}

}  // namespace kmeans_test
