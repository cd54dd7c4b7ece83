#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace elastic_net_test {

using namespace support;

static_assert(fw::Estimator<fw::ElasticNet>);

TEST_CASE("ElasticNet thresholds and then shrinks a single slope, by default half and half") {
  CHECK(relative_error(fit(fw::ElasticNet{}, four_points()).coefficients()(0), (1.375 - 0.5) / (1.25 + 0.5)) < 1e-14);
}

TEST_CASE("ElasticNet runs from Ridge to Lasso") {
  const Problem problem = make_problem({.rows = 40, .columns = GENERATE(5, 70)});
  const auto coefficients = [&](double l1_ratio) -> VectorXd {
    return fit(fw::ElasticNet{.alpha = 0.1, .l1_ratio = l1_ratio}, problem).coefficients();
  };
  CHECK(relative_error(coefficients(0), fit(ridge(40 * 0.1), problem).coefficients()) < 1e-9);
  CHECK(relative_error(coefficients(1), fit(lasso(0.1), problem).coefficients()) < 1e-9);
}

TEST_CASE("ElasticNet shares a coefficient equally between identical columns") {
  Problem problem = make_problem();
  problem.X.col(4) = problem.X.col(0);
  const VectorXd coefficients = fit(elastic_net(0.1), problem).coefficients();
  CHECK(coefficients(0) > 0);
  CHECK(relative_error(coefficients(4), coefficients(0)) < 1e-9);
}

TEST_CASE("ElasticNet applies penalty factors to both penalties, with every other setting") {
  const Problem problem = make_problem({.weighted = true});
  const bool intercept = GENERATE(true, false);
  const bool positive = GENERATE(true, false);
  const VectorXd factors = vector_of({2, 1, 0, 0.5, 1});
  const fw::ElasticNet estimator{
      .alpha = 0.2, .l1_ratio = 0.25, .fit_intercept = intercept, .penalty_factors = factors, .positive = positive};
  const Objective objective{
      .l1 = 0.05, .l2 = 0.15, .fit_intercept = intercept, .factors = factors, .positive = positive};
  CHECK(optimality_violation(problem, objective, fit(estimator, problem)) < 1e-9);
}

TEST_CASE("An elastic net path with a large support is optimal at every alpha, on a factor that lags behind",
          "[large]") {
  const Problem problem = make_problem({.rows = GENERATE(250, 900), .columns = 400, .noise = 2});
  const VectorXd alphas = fw::geomspace(1e-2, 5e-4, 40);
  const MatrixXd path = fw::regularization_path(fw::ElasticNet{}, problem.X, problem.y, alphas).coefficients();
  for (Index k = 0; k < alphas.size(); k += 3) {
    const Objective objective{.l1 = alphas(k) / 2, .l2 = alphas(k) / 2};
    CHECK(optimality_violation(problem.X, problem.y, problem.weights_or_ones(), objective, path.col(k)) < 1e-10);
  }
}

}  // namespace elastic_net_test
