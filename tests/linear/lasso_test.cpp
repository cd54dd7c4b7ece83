#include <algorithm>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace lasso_test {

using namespace support;

static_assert(fw::Estimator<fw::Lasso>);

TEST_CASE("Lasso soft-thresholds a single slope") {
  const double alpha = GENERATE(0.5, 1.0, 1.375, 2.0);
  const auto model = fit(lasso(alpha), four_points());
  CHECK(std::abs(model.coefficients()(0) - std::max(0.0, 5.5 - 4 * alpha) / 5) < 1e-14);
}

TEST_CASE("Lasso sets coefficients exactly to zero, and support lists the others") {
  // The columns are orthogonal with unit variance, so each coefficient is thresholded on its own.
  const MatrixXd X{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  const auto model = fit(lasso(0.5), {X, X * vector_of({2, 0.25, -1})});
  CHECK(relative_error(model.coefficients(), vector_of({1.5, 0, -0.5})) < 1e-14);
  CHECK(model.support() == Rows{0, 2});
}

TEST_CASE("Lasso scales the penalty by each feature's factor, and leaves a factor of 0 free") {
  const Problem problem = make_problem({.weighted = GENERATE(false, true)});
  const double alpha = GENERATE(0.1, 1e3);
  const VectorXd factors = vector_of({3, 1, 0.5, 1, 0});
  const auto model = fit(fw::Lasso{.alpha = alpha, .penalty_factors = factors}, problem);
  CHECK(optimality_violation(problem, {.l1 = alpha, .factors = factors}, model) < 1e-9);
  CHECK(model.coefficients()(4) != 0);
}

TEST_CASE("Lasso takes penalty factors as a braced list or a std::vector") {
  const Problem line = four_points();
  const fw::Lasso braced{.alpha = 0.25, .penalty_factors = {2.0}};
  const fw::Lasso standard{.alpha = 0.25, .penalty_factors = std::vector<double>{2}};
  CHECK(relative_error(fit(braced, line).coefficients()(0), 0.7) < 1e-14);
  CHECK(relative_error(fit(standard, line).coefficients()(0), 0.7) < 1e-14);
}

TEST_CASE("Lasso keeps coefficients non-negative on request, even unpenalised ones") {
  const Problem problem = make_problem();
  const double alpha = GENERATE(0.0, 0.02);
  const VectorXd factors = vector_of({1, GENERATE(1.0, 0.0), 1, 1, 1});
  REQUIRE(fit(lasso(alpha), problem).coefficients()(1) < 0);
  const auto model = fit(fw::Lasso{.alpha = alpha, .penalty_factors = factors, .positive = true}, problem);
  CHECK(model.coefficients().minCoeff() == 0);
  CHECK(optimality_violation(problem, {.l1 = alpha, .factors = factors, .positive = true}, model) < 1e-9);
}

TEST_CASE("Lasso does not depend on the scale of the weights") {
  const Problem problem = make_problem({.weighted = true});
  const Problem rescaled{problem.X, problem.y, 1e3 * problem.weights};
  CHECK(relative_error(fit(lasso(0.1), rescaled).coefficients(), fit(lasso(0.1), problem).coefficients()) < 1e-10);
}

TEST_CASE("Lasso solves strongly correlated problems, tall and wide, to many digits") {
  const Problem problem = make_problem({.rows = GENERATE(200, 30), .columns = 100, .correlation = 0.99});
  CHECK(optimality_violation(problem, {.l1 = 1e-3}, fit(lasso(1e-3), problem)) < 1e-9);
}

TEST_CASE("Lasso throws when it runs out of iterations") {
  const Problem problem = make_problem({.rows = 50, .columns = 300, .correlation = 0.99});
  const fw::Lasso hurried{.alpha = 1e-4, .max_iterations = 1};
  check_mentions(thrown_message<fw::ConvergenceError>([&] { return fit(hurried, problem); }), {"max_iterations"});
}

TEST_CASE("An infinite penalty factor keeps its feature at zero") {
  const Problem problem = make_problem({.rows = GENERATE(60, 4), .columns = 6});
  const Problem without{problem.X.rightCols(5), problem.y};
  const double alpha = GENERATE(0.1, 0.0);
  const fw::Numbers factors{infinity, 1, 1, 1, 1, 1};
  const VectorXd w = fit(fw::Lasso{.alpha = alpha, .penalty_factors = factors}, problem).coefficients();
  CHECK(w(0) == 0);
  CHECK(relative_error(w.tail(5), fit(fw::Lasso{.alpha = alpha}, without).coefficients()) < 1e-9);
  CHECK(entrywise_error(fw::alpha_grid(fw::ElasticNet{.penalty_factors = factors}, problem.X, problem.y),
                        fw::alpha_grid(fw::ElasticNet{}, without.X, without.y)) < 1e-9);

  const VectorXd labels = (problem.y.array() > problem.y.mean()).cast<double>();
  const MatrixXd log_odds = fw::LogisticRegression{.penalty_factors = factors}.fit(problem.X, labels).coefficients();
  CHECK(log_odds(0) == 0);
  CHECK(relative_error(log_odds.bottomRows(5), fw::LogisticRegression{}.fit(without.X, labels).coefficients()) < 1e-6);
}

}  // namespace lasso_test
