#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace input_units_test {

using namespace support;

TEST_CASE("in_input_units folds the scaler into a model") {
  // Ridge on z-scores is Ridge on x with alpha times the variance, 1.25.
  const fw::LinearModel line = fw::in_input_units(fit(scaled_ridge(1), four_points()));
  CHECK(relative_error(line.coefficients()(0), 5.5 / 6.25) < 1e-14);
  CHECK(relative_error(line.intercept(), 0.55) < 1e-14);
}

TEST_CASE("A model in input units predicts as its pipeline does, with an offset and a constant column") {
  Problem problem = make_problem({.weighted = true});
  problem.X.col(1).setConstant(0.1);
  problem.X.col(2).array() += 1e9;
  const auto pipeline = fit(scaled_lasso(0.01), problem);
  const fw::LinearModel model = fw::in_input_units(pipeline);
  CHECK(model.coefficients()(1) == 0);
  CHECK(relative_error(model.predict(problem.X), pipeline.predict(problem.X)) < 1e-12);
}

TEST_CASE("in_input_units folds the scaler into a path") {
  const Problem problem = make_problem();
  const auto path = fw::in_input_units(fw::regularization_path(scaled_lasso(1), problem.X, problem.y, {0.3, 0.03}));
  const fw::LinearModel model = fw::in_input_units(fit(scaled_lasso(0.03), problem));
  CHECK(relative_error(path.coefficients().col(1), model.coefficients()) < 1e-9);
  CHECK(relative_error(path.intercepts()(1), model.intercept()) < 1e-9);
}

TEST_CASE("Scalers before polynomial features are multiplied out, for a model and for a path") {
  Problem problem = make_problem({.columns = 3});
  problem.X = (20 * problem.X).array() + 100;
  const auto model = fit(scaled_polynomial_ridge(3, 0.1), problem);
  const fw::LinearModel raw = fw::in_input_units(model);
  const MatrixXd powers = fw::PolynomialFeatures{.degree = 3}.fit(problem.X).transform(problem.X);
  CHECK(relative_error(raw.predict(powers), model.predict(problem.X)) < 1e-9);
  const auto path =
      fw::in_input_units(fw::regularization_path(scaled_polynomial_ridge(3, 1), problem.X, problem.y, {0.1}));
  CHECK(entrywise_error(path.coefficients(), raw.coefficients()) < 1e-8);
}

TEST_CASE("A path folds in every scaler, and a scaler that cannot be folded in is refused") {
  const Problem line = four_points();
  const fw::Pipeline twice{fw::StandardScaler{}, fw::StandardScaler{}, fw::Ridge{}};
  CHECK(relative_error(fw::in_input_units(fw::regularization_path(twice, line.X, line.y, {0})).coefficients()(0), 1.1) <
        1e-12);
  const auto clustered = fit(fw::Pipeline{fw::StandardScaler{}, fw::KMeans{.clusters = 2}, fw::Ridge{}}, line);
  check_rejects([&] { return fw::in_input_units(clustered); }, {"in_input_units: ", "scaler"});
}

TEST_CASE("Raw powers that would cancel are refused") {
  Problem problem = make_problem({.columns = 2});
  problem.X.array() += 1.7e9;
  const auto model = fit(scaled_polynomial_ridge(2, 0.1), problem);
  check_rejects([&] { return fw::in_input_units(model); }, {"in_input_units: ", "cancel"});
}

}  // namespace input_units_test
