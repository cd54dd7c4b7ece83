#include <cmath>
#include <foldwise/foldwise.hpp>
#include <string>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace standard_scaler_test {

using namespace support;

static_assert(fw::Transformer<fw::StandardScaler>);

MatrixXd z_scores(const MatrixXd& X) { return fw::StandardScaler{}.fit(X).transform(X); }

TEST_CASE("StandardScaler uses the training mean and population deviation") {
  const auto scaler = fw::StandardScaler{}.fit(column_of({2, 4, 4, 4, 5, 5, 7, 9}));
  CHECK(relative_error(scaler.mean()(0), 5) < 1e-15);
  CHECK(relative_error(scaler.scale()(0), 2) < 1e-15);
  CHECK(relative_error(scaler.transform(column_of({1, 11})), column_of({-2, 3})) < 1e-15);
  CHECK(scaler.feature_names({"hp"}) == std::vector<std::string>{"hp"});
}

TEST_CASE("A constant column scales to exactly zero") {
  const MatrixXd X = MatrixXd::Constant(GENERATE(1, 7, 1001), 1, GENERATE(0.1, 0.0, 1.7e9 + 0.1));
  CHECK(identical(z_scores(X), MatrixXd::Zero(X.rows(), 1)));
}

TEST_CASE("A column that varies only in rows of weight zero is constant") {
  const MatrixXd X = column_of({5, 0.1, 0.1, 0.1});
  const auto scaler = fw::StandardScaler{}.fit(X, fw::Weights{vector_of({0, 0.3, 1, 0.7})});
  CHECK(identical(scaler.transform(column_of({0.1})), column_of({0})));
}

TEST_CASE("Z-scores do not depend on units or offsets") {
  const MatrixXd x = four_points().X;
  const MatrixXd expected = column_of({-3, -1, 1, 3}) / std::sqrt(5.0);
  for (const double unit : {1e-30, 1.0, 1e30}) CHECK(relative_error(z_scores(unit * x), expected) < 1e-14);
  CHECK(relative_error(z_scores(x.array() + 1.7e9), expected) < 1e-14);
}

TEST_CASE("inverse_transform undoes transform, constant columns included") {
  MatrixXd X = make_problem().X;
  X.col(2).setConstant(0.1);
  const auto scaler = fw::StandardScaler{}.fit(X);
  const MatrixXd scaled = scaler.transform(X);
  CHECK(relative_error(scaler.inverse_transform(scaled), X) < 1e-14);
}

TEST_CASE("StandardScaler treats weights as repeated rows") {
  const MatrixXd X = column_of({1, 2, 3, 4, 1e6});
  const auto scaler = fw::StandardScaler{}.fit(X, fw::Weights{vector_of({3, 1, 1, 1, 0})});
  CHECK(relative_error(scaler.mean()(0), 2) < 1e-14);
  CHECK(relative_error(scaler.scale()(0), std::sqrt(8.0 / 6)) < 1e-14);
}

TEST_CASE("StandardScaler rejects bad input") {
  const MatrixXd X{{1, 2}, {3, 4}};
  const fw::StandardScaler scaler;
  const auto fitted = scaler.fit(X);
  check_rejects([&] { return scaler.fit(MatrixXd{{1, 2}, {infinity, 4}}); }, {"StandardScaler::fit: X(1, 0) is inf"});
  check_rejects([&] { return scaler.fit(MatrixXd(0, 2)); }, {"StandardScaler::fit: ", "X"});
  check_rejects([&] { return scaler.fit(X, fw::Weights{vector_of({1, -1})}); }, {"weights(1) is -1"});
  check_rejects([&] { return fitted.transform(MatrixXd{{1, 2, 3}}); }, {"transform: ", "3", "2", "column"});
  check_rejects([&] { return fitted.transform(MatrixXd{{1, not_a_number}}); }, {"transform: X(0, 1) is nan"});
  check_rejects([&] { return fitted.inverse_transform(column_of({1})); }, {"inverse_transform: ", "column"});
}

TEST_CASE("Without centring, a scaler and a lasso through the origin give glmnet's answer") {
  const MatrixXd X{{1, 2}, {2, 1}, {3, 5}, {4, 3}, {5, 4}, {6, 7}};
  const VectorXd y = X * vector_of({2, 3});
  const auto model =
      fw::Pipeline{fw::StandardScaler{.with_mean = false}, fw::Lasso{.alpha = 0.01, .fit_intercept = false}}.fit(X, y);
  CHECK(rounds_to(model.predict(X)(0), 7.997, 3));  // glmnet(X, y, lambda = 0.01, intercept = FALSE)
  CHECK(fw::in_input_units(model).intercept() == 0);
}

TEST_CASE("Without centring, a constant column stays, and searches equal refits") {
  Problem problem = make_problem({.rows = 20, .columns = 3});
  problem.X.col(1).setConstant(5);
  problem.X.col(2).tail(19).setConstant(1);
  const fw::StandardScaler scaler{.with_mean = false};
  CHECK(identical(scaler.fit(problem.X).transform(problem.X).col(1), problem.X.col(1)));
  check_every_splitter_equals_refits(
      std::vector{fw::Pipeline{scaler, fw::Ridge{.fit_intercept = GENERATE(true, false)}}}, problem);
}

}  // namespace standard_scaler_test
