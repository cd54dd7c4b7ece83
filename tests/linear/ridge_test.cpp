#include <cmath>
#include <foldwise/foldwise.hpp>
#include <span>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace ridge_test {

using namespace support;

static_assert(fw::Estimator<fw::Ridge>);
static_assert(fw::Estimator<fw::Ridge, Eigen::MatrixXf, Eigen::VectorXf>);
static_assert(fw::Ridge{}.alpha == 1 && fw::Ridge{}.fit_intercept);

TEST_CASE("Ridge adds alpha to the centred sum of squares") {
  const double alpha = GENERATE(0.0, 1.0, 100.0);
  const auto model = fit(ridge(alpha), four_points());
  const double slope = 5.5 / (5 + alpha);
  CHECK(relative_error(model.coefficients()(0), slope) < 1e-14);
  CHECK(std::abs(model.intercept() - (2.75 - 2.5 * slope)) < 1e-14);
}

TEST_CASE("Ridge without an intercept does not centre") {
  const auto model = fit(fw::Ridge{.alpha = 3, .fit_intercept = false}, four_points());
  CHECK(relative_error(model.coefficients()(0), 33.0 / (30 + 3)) < 1e-14);
  CHECK(model.intercept() == 0);
}

TEST_CASE("Ridge at alpha 0 is OLS, also on wide data") {
  const Problem problem = make_problem({.rows = 10, .columns = 25});
  CHECK(relative_error(fit(ridge(0), problem).coefficients(), fit(fw::OLS{}, problem).coefficients()) < 1e-10);
}

TEST_CASE("Ridge with doubled weights is Ridge with half the alpha") {
  Problem doubled = make_problem();
  doubled.weights = VectorXd::Constant(doubled.y.size(), 2);
  CHECK(relative_error(fit(ridge(8), doubled).coefficients(), fit(ridge(4), make_problem()).coefficients()) < 1e-12);
}

TEST_CASE("Ridge fits several weighted targets as it fits each") {
  const Problem problem = make_problem({.columns = GENERATE(5, 80), .weighted = true});
  const MatrixXd targets = Random(2).noise(problem.y.size(), 3);
  const fw::MultiLinearModel model = ridge(2).fit(problem.X, targets, problem.weights);
  const MatrixXd predictions = model.predict(problem.X);
  REQUIRE(predictions.cols() == 3);
  for (Index target = 0; target < 3; ++target) {
    const auto single = fit(ridge(2), {problem.X, targets.col(target), problem.weights});
    CHECK(relative_error(model.coefficients().col(target), single.coefficients()) < 1e-11);
    CHECK(relative_error(predictions.col(target), single.predict(problem.X)) < 1e-11);
  }
}

TEST_CASE("Ridge reads blocks, expressions and interleaved buffers") {
  const Problem problem = make_problem();
  const VectorXd expected = fit(ridge(1), problem).coefficients();

  MatrixXd padded = MatrixXd::Constant(70, 8, not_a_number);
  padded.block(3, 2, 60, 5) = problem.X;
  CHECK(relative_error(ridge(1).fit(padded.block(3, 2, 60, 5), problem.y).coefficients(), expected) < 1e-13);

  CHECK(relative_error(ridge(4).fit(2 * problem.X, 2 * problem.y).coefficients(), expected) < 1e-13);

  const MatrixXd transposed = problem.X.transpose();
  const std::span<const double> interleaved(transposed.data(), static_cast<std::size_t>(transposed.size()));
  CHECK(relative_error(ridge(1).fit(fw::rows(interleaved, 5), problem.y).coefficients(), expected) < 1e-13);
  check_rejects([&] { return fw::rows(interleaved, 7); }, {"rows", "300", "7"});
}

}  // namespace ridge_test
