#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace glmnet_test {

using namespace support;

// The expected values are written by tests/fixtures/make_glmnet_fixture.R.

VectorXd parameters(const fw::LinearModel& model) {
  return (VectorXd(6) << model.intercept(), model.coefficients()).finished();
}
VectorXd parameters(const fw::LogisticModel& model) {
  return (VectorXd(6) << model.intercepts(), model.coefficients()).finished();
}

template <class Estimator>
VectorXd fit_like_glmnet(const Estimator& estimator, const Problem& problem, bool standardize) {
  return standardize ? parameters(fw::in_input_units(fit(fw::Pipeline{fw::StandardScaler{}, estimator}, problem)))
                     : parameters(fit(estimator, problem));
}

TEST_CASE("The documented conversions of lambda give glmnet's coefficients") {
  const Table data = fixture_table("problem.csv");
  const Problem problem{data.columns("x0", "x4"), data.column("y")};
  const Problem labelled{problem.X, (problem.y.array() > problem.y.mean()).cast<double>()};
  const auto n = static_cast<double>(problem.y.size());
  const double s = std::sqrt((problem.y.array() - problem.y.mean()).square().mean());
  const Table models = fixture_table("glmnet_models.csv");
  REQUIRE(models.rows() == 24);
  for (Index row = 0; row < models.rows(); ++row) {
    CAPTURE(row);
    const double lambda = models.number(row, "lambda");
    const double m = models.number(row, "mixing");
    const double t = m + (1 - m) / s;
    const bool has_factors = models.number(row, "factors") == 1;
    const VectorXd factors = has_factors ? VectorXd(vector_of({1, 2, 3, 4, 5}) / 3) : VectorXd();
    const auto check = [&](const auto& estimator, const Problem& rows) {
      CHECK(relative_error(fit_like_glmnet(estimator, rows, models.number(row, "standardize") == 1),
                           models.columns("intercept").row(row).transpose()) < 1e-6);
    };
    if (models.number(row, "binomial") == 1) {
      check(fw::LogisticRegression{.alpha = n * lambda, .l1_ratio = m, .penalty_factors = factors}, labelled);
      continue;
    }
    check(fw::ElasticNet{.alpha = lambda * t, .l1_ratio = m / t, .penalty_factors = factors}, problem);
    if (m == 0 && !has_factors) check(ridge(n * lambda / s), problem);
    if (m == 1 && !has_factors) check(lasso(lambda), problem);
  }
}

}  // namespace glmnet_test
