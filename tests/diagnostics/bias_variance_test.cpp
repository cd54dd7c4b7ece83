#include <Eigen/LU>
#include <foldwise/diagnostics/bias_variance.hpp>
#include <foldwise/foldwise.hpp>
#include <sstream>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/user_types.hpp"

namespace bias_variance_test {

using namespace support;

std::string printed(const fw::BiasVariance& parts) {
  std::ostringstream stream;
  stream << parts;
  return stream.str();
}

VectorXd plane(const MatrixXd& X) { return 2 * X.col(0) - X.col(1); }

std::pair<MatrixXd, VectorXd> noisy_plane(std::uint64_t seed) {
  Random random(seed);
  const MatrixXd X = random.noise(10, 2);
  return {X, plane(X) + random.noise(10, 1)};
}

TEST_CASE("Bias and variance match ridge's closed form") {
  // On a fixed design the predictions are H y, with H = P (X'X + alpha)^-1 X'. So the bias is H X w - P w, and the
  // variance at a point is sigma^2 times the squared length of its row of H.
  const double alpha = GENERATE(0.0, 8.0);
  constexpr Index rows = 12;
  constexpr double sigma = 0.5;
  const MatrixXd X = Random(1).noise(rows, 2);
  const MatrixXd points = Random(2).noise(5, 2);
  const Eigen::Matrix2d shifted = X.transpose() * X + alpha * Eigen::Matrix2d::Identity();
  const MatrixXd hat = points * shifted.inverse() * X.transpose();
  const double bias = (hat * plane(X) - plane(points)).squaredNorm() / 5;
  const VectorXd variances = sigma * sigma * hat.rowwise().squaredNorm();
  const fw::Ridge estimator{.alpha = alpha, .fit_intercept = false};

  SECTION("exactly, on noise whose sample moments are its true ones") {
    Index round = 0;
    const auto draw = [&](std::uint64_t /*seed*/) {
      VectorXd y = plane(X);
      y[round / 2] += (round % 2 == 0 ? sigma : -sigma) * std::sqrt(static_cast<double>(rows));
      ++round;
      return std::pair(X, y);
    };
    const fw::BiasVariance parts = fw::bias_variance(estimator, draw, plane, points, {.rounds = 2 * rows});
    CHECK(relative_error(parts.variances(), variances * 24 / 23) < 1e-12);
    CHECK(relative_error(parts.mean_predictions(), hat * plane(X)) < 1e-12);
    CHECK(relative_error(parts.noise(), sigma * sigma) < 1e-12);
    CHECK(std::abs(parts.squared_bias() - std::max(0.0, bias - variances.mean() / 23)) < 1e-12);
  }
  SECTION("within sampling error, on random noise") {
    const auto draw = [&](std::uint64_t seed) {
      return std::pair(X, VectorXd(plane(X) + sigma * Random(seed).noise(rows, 1)));
    };
    constexpr double rounds = 1000;
    const fw::BiasVariance parts = fw::bias_variance(estimator, draw, plane, points, {.rounds = 1000});
    const double error = variances.mean() / rounds;  // of a mean prediction, squared
    CHECK(std::abs(parts.squared_bias() - bias) < 4 * (2 * std::sqrt(bias * error) + 2 * error));
    CHECK(relative_error(parts.variance(), variances.mean()) < 4 * std::sqrt(2 / rounds));
    CHECK(relative_error(parts.noise(), sigma * sigma) < 4 * std::sqrt(0.8 / (rounds * rows)));
    CHECK(relative_error(parts.expected_error(), parts.squared_bias() + parts.variance() + parts.noise()) < 1e-14);
  }
}

TEST_CASE("Bias and variance follow the seed and the weights of the points") {
  const MatrixXd points = Random(2).noise(3, 2);
  const auto run = [&](const fw::BiasVarianceOptions& options) {
    return fw::bias_variance(ShrunkenMean{}, noisy_plane, plane, points, options);
  };
  const fw::BiasVariance parts = run({.rounds = 20});
  CHECK(parts.separates_noise());
  CHECK(printed(parts) == printed(run({.rounds = 20})));
  CHECK(parts.variance() != run({.rounds = 20, .seed = 1}).variance());
  check_mentions(printed(parts), {"squared bias  ", "\nvariance", "\nnoise", "\nexpected error"});
  CHECK_THROWS_AS(run({.progress = [](const fw::Progress& progress) { return progress.done < 5; }}), fw::Cancelled);
  const double gap = parts.mean_predictions()[1] - plane(points)[1];
  CHECK(relative_error(run({.rounds = 20, .weights = {0, 3, 0}}).squared_bias(), gap * gap - parts.variance() / 20) <
        1e-12);
}

TEST_CASE("A bootstrap of the mean has its known variance, and cannot tell bias from noise") {
  // Without row i, a resample is n draws from the other rows. So its mean has their mean, and their variance over n.
  const Problem data = make_problem({.rows = 20, .columns = 1});
  double variance = 0;
  double systematic = 0;
  for (const double target : data.y) {
    const double mean = (data.y.sum() - target) / 19;
    variance += ((data.y.squaredNorm() - target * target) / 19 - mean * mean) / 20 / 20;
    systematic += (target - mean) * (target - mean) / 20;
  }
  const fw::BiasVariance parts = fw::bias_variance(ShrunkenMean{}, data.X, data.y, {.rounds = 3000});
  CHECK(relative_error(parts.variance(), variance) < 4 * std::sqrt(2.0 / 3000));
  CHECK(relative_error(parts.squared_bias_plus_noise(), systematic) < 0.012);  // four standard errors
  CHECK(!parts.separates_noise());
  check_rejects([&] { return parts.squared_bias(); }, {"cannot tell bias from noise"});
  check_rejects([&] { return parts.noise(); }, {"squared_bias_plus_noise"});
  check_mentions(printed(parts), {"squared bias + noise", "cannot tell bias from noise"});
}

/// Ridge with none of its shortcuts.
struct PlainRidge : fw::Ridge {};

TEST_CASE("A bootstrap's fast path equals refits, and ignores rows of no weight", "[threads]") {
  Problem data = make_problem({.rows = 30, .columns = 3, .weighted = true});
  const fw::BiasVariance plain =
      fw::bias_variance(PlainRidge{}, data.X, data.y, {.rounds = 40, .seed = 7, .weights = data.weights});
  data = data.subset([] {
    Rows rows = row_range(0, 30);
    rows.push_back(0);
    return rows;
  }());
  data.y[30] = 1e9;
  data.weights[30] = 0;
  const fw::BiasVarianceOptions options{.rounds = 40, .seed = 7, .weights = data.weights};
  const fw::BiasVariance fast = fw::bias_variance(ridge(1), data.X, data.y, options);
  CHECK(relative_error(fast.variance(), plain.variance()) < 1e-10);
  CHECK(relative_error(fast.expected_error(), plain.expected_error()) < 1e-10);
  CHECK(std::isnan(fast.variances()[30]));
  const fw::ThreadLimit limit{1};
  CHECK(fw::bias_variance(ridge(1), data.X, data.y, options).expected_error() == fast.expected_error());
}

TEST_CASE("bias_variance rejects bad input") {
  const ShrunkenMean mean;
  const MatrixXd points = MatrixXd::Zero(2, 2);
  const auto simulate = [&](const ShrunkenMean& estimator, const MatrixXd& at, Index rounds = 2) {
    return fw::bias_variance(estimator, noisy_plane, plane, at, {.rounds = rounds});
  };
  check_rejects([&] { return simulate(mean, points, 1); }, {"bias_variance", "rounds is 1"});
  check_rejects([&] { return simulate(mean, MatrixXd(0, 2)); }, {"points is empty"});
  check_rejects([&] { return simulate(mean, MatrixXd::Zero(2, 3)); }, {"2 columns", "points has 3"});
  check_rejects([&] { return simulate(mean, MatrixXd::Constant(2, 2, infinity)); }, {"points(0, 0) is inf"});
  check_rejects([&] { return simulate({infinity}, points); }, {"predictions(0)"});
  const auto one_value = [](const MatrixXd& /*X*/) { return vector_of({1}); };
  check_rejects([&] { return fw::bias_variance(mean, noisy_plane, one_value, points); }, {"truth gave 1 x 1"});
  check_rejects([&] { return fw::bias_variance(mean, column_of({1}), vector_of({1})); }, {"at least 2"});
  check_rejects([&] { return fw::bias_variance(mean, points, vector_of({1, 2, 3})); }, {"2 x 2", "3 x 1"});
}

}  // namespace bias_variance_test
