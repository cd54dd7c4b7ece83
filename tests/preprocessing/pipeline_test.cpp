#include <array>
#include <foldwise/foldwise.hpp>
#include <span>
#include <string>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace pipeline_test {

using namespace support;

static_assert(fw::Estimator<decltype(polynomial_ridge(2, 1))>);
static_assert(fw::Transformer<MaxAbsScaler>);
static_assert(!fw::Transformer<ShrunkenMean>);

/// Multiplies each column by its product with the target, so its fit needs y.
struct TargetScaler {
  [[nodiscard]] MaxAbsScaler::Fitted fit(const MatrixXd& X, const VectorXd& y) const {
    return {(X.transpose() * y).cwiseInverse()};
  }
};

TEST_CASE("A pipeline equals its steps applied by hand, with the weights reaching each") {
  const Problem problem = make_problem({.columns = 3, .weighted = true});
  const auto model = fit(polynomial_ridge(2, 0.5), problem);

  const auto expansion = fw::PolynomialFeatures{.degree = 2}.fit(problem.X);
  const MatrixXd expanded = expansion.transform(problem.X);
  const auto scaler = fw::StandardScaler{}.fit(expanded, fw::Weights{problem.weights});
  const auto regression = fit(ridge(0.5), {scaler.transform(expanded), problem.y, problem.weights});

  CHECK(model.step<0>().columns() == 9);
  CHECK(relative_error(model.step<1>().scale(), scaler.scale()) < 1e-13);
  CHECK(relative_error(model.final_step().coefficients(), regression.coefficients()) < 1e-11);

  const MatrixXd X = Random(3).noise(4, 3);
  const MatrixXd scaled = scaler.transform(MatrixXd(expansion.transform(X)));
  const VectorXd expected = regression.predict(scaled);
  const std::array<double, 3> row{X(1, 0), X(1, 1), X(1, 2)};
  CHECK(relative_error(model.predict(X), expected) < 1e-11);
  CHECK(relative_error(model.predict_one(std::span<const double>(row)), expected(1)) < 1e-11);
}

TEST_CASE("A pipeline carries feature names through its steps") {
  CHECK(fit(polynomial_ridge(2, 1), four_points()).feature_names({"hp"}) == std::vector<std::string>{"hp", "hp^2"});
}

TEST_CASE("A user's transformer is a step like any other, fitted on training rows only") {
  const std::vector candidates{fw::Pipeline{MaxAbsScaler{}, ridge(5.0 / 16)}, fw::Pipeline{MaxAbsScaler{}, ridge(3)}};
  // On x / 4 the centred sums are Sxx = 5 / 16 and Sxy = 5.5 / 4.
  CHECK(relative_error(fit(candidates[0], four_points()).final_step().coefficients()(0), 2.2) < 1e-14);
  check_search_equals_refits(candidates, make_problem(), fw::KFold{});

  const Problem weighted = make_problem({.weighted = true});
  check_rejects([&] { return fw::grid_search(candidates, weighted.X, weighted.y, fw::KFold{}, options_for(weighted)); },
                {"weights"});
}

TEST_CASE("A transformer that asks for the target gets it") {
  const Problem line = four_points();
  const auto model = fw::Pipeline{TargetScaler{}, fw::OLS{}}.fit(line.X, line.y);
  CHECK(relative_error(model.final_step().coefficients()(0), 1.1 / 33) < 1e-14);
}

TEST_CASE("A pipeline reports bad values at their place in the caller's matrix") {
  Problem problem = make_problem();
  const auto model = fit(polynomial_ridge(2, 1), problem);
  problem.X(17, 3) = not_a_number;
  check_rejects([&] { return fit(polynomial_ridge(2, 1), problem); }, {"X(17, 3) is nan"});
  check_rejects([&] { return model.predict(problem.X); }, {"X(17, 3) is nan"});
  check_rejects([&] { return model.predict(column_of({1})); }, {"1", "5", "column"});
  check_rejects([&] { return fit(polynomial_ols(2), {column_of({1, 2, 1e200}), vector_of({1, 2, 3})}); }, {"finite"});
}

}  // namespace pipeline_test
