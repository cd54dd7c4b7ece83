#include <Eigen/SparseCore>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <foldwise/linear/constrained.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace constrained_test {

using namespace support;

fw::ConstrainedModel ridge_ball(double radius, const Problem& problem) {
  return fit(fw::ConstrainedRidge{.radius = radius}, problem);
}
fw::ConstrainedModel lasso_ball(double radius, const Problem& problem) {
  return fit(fw::ConstrainedLasso{.radius = radius}, problem);
}

TEST_CASE("A ball caps a single slope, at any offset and in any units, and reports the alpha that does the same") {
  const double unit = GENERATE(1e-30, 1.0, 1e30);
  Problem line = four_points();
  line.X = (line.X.array() + (unit == 1 ? 1.7e9 : 0)) * unit;
  const auto ridge = ridge_ball(0.5 / unit, line);
  const auto lasso = lasso_ball(0.5 / unit, line);
  CHECK(relative_error(ridge.alpha(), 6 * unit * unit) < 1e-12);  // 5.5 / (5 + alpha) = 0.5
  CHECK(relative_error(lasso.alpha(), 0.75 * unit) < 1e-12);      // (5.5 - 4 alpha) / 5 = 0.5
  for (const auto& model : {ridge, lasso})
    CHECK(relative_error(model.predict(line.X), vector_of({2, 2.5, 3, 3.5})) < 1e-14);
}

TEST_CASE("The solution lies on the sphere, and is optimal at the alpha reported") {
  const Problem problem =
      make_problem({.rows = GENERATE(60, 12), .columns = 20, .correlation = 0.9, .weighted = GENERATE(false, true)});
  const double radius = GENERATE(0.01, 0.4, 1.0);
  const auto ridge = ridge_ball(radius, problem);
  CHECK(relative_error(ridge.coefficients().norm(), radius) < 1e-14);
  CHECK(optimality_violation(problem, {.l2 = ridge.alpha() / problem.weights_or_ones().sum()}, ridge) < 1e-11);
  CHECK(relative_error(parameters(ridge), parameters(fit(support::ridge(ridge.alpha()), problem))) < 1e-11);
  const auto lasso = lasso_ball(radius, problem);
  CHECK(relative_error(lasso.coefficients().lpNorm<1>(), radius) < 1e-14);
  CHECK(optimality_violation(problem, {.l1 = lasso.alpha()}, lasso) < 1e-11);
}

TEST_CASE("A ball is met on columns of wildly different scales") {
  Problem problem = make_problem();
  for (Index j = 0; j < 5; ++j) problem.X.col(j) *= std::pow(1e3, static_cast<double>(j));
  const double radius = GENERATE(1e-13, 1e-7, 1e-2, 1.0);
  const auto ridge = ridge_ball(radius, problem);
  CHECK(optimality_violation(problem, {.l2 = ridge.alpha() / 60}, ridge) < 1e-10);
  CHECK(relative_error(ridge.coefficients().norm(), radius) < 1e-14);
  const auto lasso = lasso_ball(radius, problem);
  CHECK(optimality_violation(problem, {.l1 = lasso.alpha()}, lasso) < 1e-10);
  CHECK(relative_error(lasso.coefficients().lpNorm<1>(), radius) < 1e-14);
}

TEST_CASE("A tiny ball gives the mean, and a huge one least squares") {
  const Problem line = four_points();
  for (const auto ball : {ridge_ball, lasso_ball}) {
    for (const double radius : {0.0, 1e-300, 1e-18}) {
      CHECK(relative_error(ball(radius, line).coefficients()(0), radius) < 1e-14);
      CHECK(relative_error(ball(radius, line).intercept(), 2.75) < 1e-15);
    }
    for (const double radius : {1.2, 1e300, infinity}) {
      CHECK(relative_error(ball(radius, line).coefficients()(0), 1.1) < 1e-14);
      CHECK(ball(radius, line).alpha() == 0);
    }
  }
  CHECK(ridge_ball(0, line).alpha() == infinity);
  CHECK(relative_error(ridge_ball(1e-300, line).alpha(), 5.5e300) < 1e-12);
  CHECK(relative_error(lasso_ball(1e-300, line).alpha(), 1.375) < 1e-9);
}

TEST_CASE("A ball leaves constant columns and targets at zero, and ignores rows without weight") {
  const Problem padded{MatrixXd{{1, 0.1}, {2, 0.1}, {3, 0.1}, {4, 0.1}, {1e6, 7}}, vector_of({1, 3, 2, 5, -1e6}),
                       vector_of({1, 1, 1, 1, 0})};
  for (const auto ball : {ridge_ball, lasso_ball}) {
    CHECK(entrywise_error(ball(0.5, padded).coefficients(), vector_of({0.5, 0})) < 1e-14);
    CHECK(ball(0.5, padded).support() == Rows{0});
    CHECK(identical(parameters(ball(1, {four_points().X, VectorXd::Constant(4, 3)})), vector_of({3, 0})));
  }
}

TEST_CASE("An l1 ball finds a least-squares solution inside it, though the one of least length is outside") {
  // With x and 2 x, the least length is at (0.22, 0.44), and the least l1 norm at (0, 0.55).
  Problem problem = four_points();
  problem.X = MatrixXd{{1, 2}, {2, 4}, {3, 6}, {4, 8}};
  CHECK(relative_error(lasso_ball(0.6, problem).coefficients(), vector_of({0, 0.55})) < 1e-10);

  const Problem wide = make_problem({.rows = 15, .columns = 60});
  const double radius = 0.99 * fit(fw::OLS{}, wide).coefficients().lpNorm<1>();
  const auto model = lasso_ball(radius, wide);
  CHECK(model.coefficients().lpNorm<1>() <= radius);
  CHECK(relative_error(model.predict(wide.X), wide.y) < 1e-9);
}

TEST_CASE("An l1 ball takes penalty factors, signs and sparse X") {
  const Problem problem = make_problem();
  const VectorXd factors = vector_of({3, 1, 0.5, 1, 0});
  const double radius = GENERATE(0.0, 0.7);
  const fw::ConstrainedLasso ball{.radius = radius, .penalty_factors = factors, .positive = GENERATE(false, true)};
  const auto model = fit(ball, problem);
  CHECK(relative_error(model.coefficients().cwiseAbs().dot(factors), radius) < 1e-14);
  CHECK(optimality_violation(problem, {.l1 = model.alpha(), .factors = factors, .positive = ball.positive}, model) <
        1e-11);
  const Eigen::SparseMatrix<double> sparse = problem.X.sparseView();
  CHECK(relative_error(parameters(ball.fit(sparse, problem.y)), parameters(model)) < 1e-10);
}

TEST_CASE("Balls work in pipelines and searches, where a tie goes to the smaller") {
  CHECK(fw::check_estimator(fw::ConstrainedLasso{.radius = 5}));
  const Problem problem = make_problem();
  const auto scaled = [](double radius) { return fw::Pipeline{fw::StandardScaler{}, fw::ConstrainedRidge{radius}}; };
  CHECK(fw::check_estimator(scaled(5)));
  const auto search =
      fw::grid_search(std::vector{scaled(1e3), scaled(0.1), scaled(100)}, problem.X, problem.y, fw::KFold{});
  CHECK(search.best_index() == 2);
  CHECK(relative_error(parameters(fw::in_input_units(search.best_model())), parameters(fit(fw::OLS{}, problem))) <
        1e-12);
}

TEST_CASE("A constrained model is rebuilt from its accessors, and bad arguments are refused") {
  const Problem line = four_points();
  const auto model = ridge_ball(0.5, line);
  const fw::ConstrainedModel rebuilt({model.fits(), 1}, model.alpha());
  CHECK(identical(rebuilt.predict(line.X), model.predict(line.X)));
  check_rejects([&] { return fw::ConstrainedModel({model.fits(), 1}, -1); }, {"alpha is -1"});
  check_rejects([&] { return fw::ConstrainedModel({vector_of({infinity}), 0.0}, 1); }, {"coefficients(0) is inf"});
  check_rejects([&] { return ridge_ball(-1, line); }, {"ConstrainedRidge::fit", "radius is -1"});
  check_rejects([&] { return lasso_ball(not_a_number, line); }, {"ConstrainedLasso::fit", "radius is nan"});
  check_rejects([&] { return ridge_ball(1, {column_of({1, not_a_number, 3, 4}), line.y}); }, {"X(1, 0) is nan"});
}

}  // namespace constrained_test
