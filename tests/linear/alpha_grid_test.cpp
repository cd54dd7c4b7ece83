#include <cmath>
#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace alpha_grid_test {

using namespace support;

TEST_CASE("An L1 grid descends geometrically from the alpha that zeroes everything") {
  const Problem line = four_points();
  const VectorXd alphas = fw::alpha_grid(fw::Lasso{}, line.X, line.y, {.count = 3, .min_ratio = 0.01});
  CHECK(entrywise_error(alphas, vector_of({1.375, 0.1375, 0.01375})) < 1e-14);
  CHECK(fw::alpha_grid(fw::Lasso{}, line.X, line.y).size() == 100);
  CHECK(relative_error(fw::alpha_grid(fw::ElasticNet{.l1_ratio = 0.25}, line.X, line.y)(0), 4 * 1.375) < 1e-14);
  CHECK(relative_error(fw::alpha_grid(scaled_lasso(1), line.X, line.y)(0), 1.375 / std::sqrt(1.25)) < 1e-14);
}

TEST_CASE("An L1 grid starts where the first penalised feature enters, whatever the settings") {
  Problem problem = make_problem();
  problem.y *= GENERATE(1.0, -1.0);
  fw::Lasso estimator{.fit_intercept = GENERATE(true, false),
                      .penalty_factors = vector_of({2, 1, 0.5, 1, GENERATE(1.0, 0.0)}),
                      .positive = GENERATE(false, true)};
  problem.X.col(3) = -problem.X.col(0) + 0.1 * problem.X.col(3);  // Some feature is then positively correlated.
  const double largest = fw::alpha_grid(estimator, problem.X, problem.y)(0);
  const auto coefficients_at = [&](double alpha) -> VectorXd {
    estimator.alpha = alpha;
    return fit(estimator, problem).coefficients();
  };
  const VectorXd unpenalised_only = coefficients_at(1e9);
  CHECK(relative_error(coefficients_at(largest), unpenalised_only) < 1e-12);
  CHECK(relative_error(coefficients_at(0.99 * largest), unpenalised_only) > 1e-6);
}

TEST_CASE("A Ridge grid descends across the spectrum") {
  const MatrixXd X{{1, 10}, {1, -10}, {-1, 10}, {-1, -10}};  // X'X = diag(4, 400).
  const VectorXd alphas = fw::alpha_grid(fw::Ridge{}, X, vector_of({1, 3, 2, 5}));
  REQUIRE(alphas.size() == 100);
  CHECK(alphas(0) >= 400);
  CHECK(alphas(99) <= 4);
  CHECK(alphas(99) > 0);
  CHECK((alphas.head(99).array() > alphas.tail(99).array()).all());
}

TEST_CASE("A grid treats weights as repeated rows") {
  const Problem line = four_points();
  const MatrixXd X = column_of({1, 2, 3, 4, 1e6});
  const VectorXd y = vector_of({1, 3, 2, 5, -1e6});
  CHECK(relative_error(fw::alpha_grid(fw::Lasso{}, X, y, {.weights = vector_of({1, 1, 1, 1, 0})})(0), 1.375) < 1e-14);
  CHECK(relative_error(fw::alpha_grid(fw::Lasso{}, line.X, line.y, {.weights = vector_of({3, 1, 1, 1})})(0), 1.5) <
        1e-14);

  const Problem problem = make_problem({.weighted = true});
  const Problem repeated = problem.with_repeated_rows();
  CHECK(entrywise_error(fw::alpha_grid(fw::Ridge{}, problem.X, problem.y, {.weights = problem.weights}),
                        fw::alpha_grid(fw::Ridge{}, repeated.X, repeated.y)) < 1e-9);
}

TEST_CASE("A constant target still gives a usable grid") {
  const VectorXd alphas = fw::alpha_grid(fw::Lasso{}, four_points().X, vector_of({3, 3, 3, 3}));
  CHECK(alphas.allFinite());
  CHECK(alphas.minCoeff() >= 0);
}

TEST_CASE("alpha_grid rejects bad options") {
  const Problem line = four_points();
  check_rejects([&] { return fw::alpha_grid(fw::Lasso{}, line.X, line.y, {.count = 0}); }, {"alpha_grid: ", "count"});
  check_rejects([&] { return fw::alpha_grid(fw::Lasso{}, line.X, line.y, {.min_ratio = 2.0}); },
                {"alpha_grid: ", "min_ratio", "2"});
}

TEST_CASE("A grid does not depend on the order of the columns") {
  const Problem problem = make_problem({.rows = GENERATE(60, 10), .columns = 12});
  const MatrixXd reversed = problem.X.rowwise().reverse();
  CHECK(entrywise_error(fw::alpha_grid(fw::Ridge{}, reversed, problem.y),
                        fw::alpha_grid(fw::Ridge{}, problem.X, problem.y)) < 1e-9);
  CHECK(entrywise_error(fw::alpha_grid(fw::Lasso{}, reversed, problem.y),
                        fw::alpha_grid(fw::Lasso{}, problem.X, problem.y)) < 1e-9);
}

TEST_CASE("A grid ends where the penalty hardly affects the shortest column") {
  Problem problem = make_problem({.rows = 200, .columns = 3, .noise = 0.01});
  problem.X.col(0) *= 1e8;
  problem.y *= GENERATE(1e-6, 1e6);
  fw::ElasticNet estimator{.l1_ratio = GENERATE(0.0, 0.5, 1.0)};
  const VectorXd alphas = fw::alpha_grid(estimator, problem.X, problem.y);
  const VectorXd least_squares = fit(fw::OLS{}, problem).coefficients();
  estimator.alpha = alphas(99);
  CHECK(entrywise_error(fit(estimator, problem).coefficients(), least_squares) < 0.1);
  estimator.alpha = alphas(0);
  CHECK(fit(estimator, problem).coefficients().cwiseQuotient(least_squares).cwiseAbs().maxCoeff() < 0.02);
}

}  // namespace alpha_grid_test
