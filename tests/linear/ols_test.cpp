#include <cmath>
#include <foldwise/foldwise.hpp>
#include <type_traits>

#include "support/compare.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace ols_test {

using namespace support;

static_assert(fw::Estimator<fw::OLS>);
static_assert(std::is_same_v<fw::ModelOf<fw::OLS>, fw::LinearModel>);

TEST_CASE("OLS fits a line, with or without an intercept") {
  const Problem line = four_points();
  const auto model = fit(fw::OLS{}, line);
  CHECK(relative_error(model.coefficients()(0), 5.5 / 5) < 1e-14);
  CHECK(std::abs(model.intercept()) < 1e-14);

  const auto through_origin = fw::OLS{.fit_intercept = false}.fit(line.X, vector_of({2, 4, 3, 6}));
  CHECK(relative_error(through_origin.coefficients()(0), 43.0 / 30) < 1e-14);
  CHECK(through_origin.intercept() == 0);
}

TEST_CASE("OLS on wide data interpolates with the smallest coefficients") {
  // X' (X X')^-1 y, where X X' = diag(5, 100).
  const MatrixXd X{{1, 2, 0}, {0, 0, 10}};
  const auto model = fw::OLS{.fit_intercept = false}.fit(X, vector_of({5, 30}));
  CHECK(relative_error(model.coefficients(), vector_of({1, 2, 3})) < 1e-14);
}

TEST_CASE("OLS does not depend on the scale of the weights") {
  const Problem problem = make_problem({.weighted = true});
  const Problem rescaled{problem.X, problem.y, 1e-6 * problem.weights};
  CHECK(relative_error(fit(fw::OLS{}, rescaled).coefficients(), fit(fw::OLS{}, problem).coefficients()) < 1e-12);
}

TEST_CASE("OLS fits several targets as it fits each") {
  const Problem problem = make_problem({.columns = GENERATE(5, 80)});
  MatrixXd targets(problem.y.size(), 2);
  targets << problem.y, Random(2).noise(problem.y.size(), 1);
  const fw::MultiLinearModel model = fw::OLS{}.fit(problem.X, targets);
  for (Index target = 0; target < 2; ++target) {
    const auto single = fit(fw::OLS{}, {problem.X, targets.col(target)});
    CHECK(relative_error(model.coefficients().col(target), single.coefficients()) < 1e-11);
    CHECK(relative_error(model.intercepts()(target), single.intercept()) < 1e-11);
  }
}

}  // namespace ols_test
