#include <array>
#include <foldwise/foldwise.hpp>
#include <span>
#include <type_traits>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace linear_model_test {

using namespace support;

static_assert(fw::Predictor<fw::LinearModel>);

TEST_CASE("LinearModel predicts the intercept plus the weighted features") {
  const auto model = fit(ridge(1), make_problem());
  const MatrixXd X = Random(5).noise(7, 5);
  const VectorXd expected = (X * model.coefficients()).array() + model.intercept();
  CHECK(relative_error(model.predict(X), expected) < 1e-14);

  const std::array<double, 5> row{X(2, 0), X(2, 1), X(2, 2), X(2, 3), X(2, 4)};
  CHECK(relative_error(model.predict_one(std::span<const double>(row)), expected(2)) < 1e-14);
}

TEST_CASE("LinearModel holds doubles and predicts in the scalar type of its input") {
  const Eigen::MatrixXf X = four_points().X.cast<float>();
  const Eigen::VectorXf y = four_points().y.cast<float>();
  const fw::LinearModel model = fw::OLS{}.fit(X, y);
  static_assert(std::is_same_v<decltype(model.predict(X))::Scalar, float>);
  CHECK(relative_error(model.coefficients()(0), 1.1) < 1e-14);
  CHECK(model.predict(X)(3) == 4.4F);
}

TEST_CASE("Nothing taken from a temporary model or expression dangles") {
  const Problem line = four_points();
  const auto predictions = fw::Ridge{}.fit(2 * line.X, 2 * line.y).predict(line.X.topRows(2));
  const auto& coefficients = fit(ridge(1), four_points()).coefficients();
  const auto& features = fit(ridge(1), four_points()).support();
  CHECK(relative_error(predictions, vector_of({5.5 - 4 * 22.0 / 21, 5.5 - 3 * 22.0 / 21})) < 1e-14);
  CHECK(relative_error(coefficients(0), 5.5 / 6) < 1e-14);
  CHECK(features == Rows{0});
}

}  // namespace linear_model_test
