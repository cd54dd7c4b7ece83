#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace regularization_path_test {

using namespace support;

TEST_CASE("A path keeps the caller's order of alphas, repeats included") {
  const Problem line = four_points();
  const auto path = fw::regularization_path(fw::Lasso{}, line.X, line.y, {0.5, 2.0, 0.0, 0.5});
  CHECK(relative_error(path.coefficients(), MatrixXd{{0.7, 0, 1.1, 0.7}}) < 1e-14);
  CHECK(relative_error(path.intercepts(), vector_of({1, 2.75, 0, 1})) < 1e-14);
}

TEST_CASE("A path equals one fit for each alpha") {
  const Problem problem = make_problem({.rows = 30, .columns = GENERATE(6, 50), .weighted = GENERATE(false, true)});
  const std::vector<double> alphas{0.1, 5, 0.003, 0.5, 0.02};
  check_path_equals_fits(ridge, problem, alphas);
  check_path_equals_fits(lasso, problem, alphas, iterative_tolerance);
  check_path_equals_fits(elastic_net, problem, alphas, iterative_tolerance);
}

TEST_CASE("A path keeps the estimator's other settings") {
  const Problem problem = make_problem();
  const VectorXd factors = vector_of({1, 2, 0, 1, 0.5});
  const VectorXd alphas = fw::geomspace(3, 0.003, 12);
  const fw::Lasso estimator{.fit_intercept = false, .penalty_factors = factors, .positive = true};
  const auto path = fw::regularization_path(estimator, problem.X, problem.y, alphas);
  for (Index i = 0; i < alphas.size(); ++i) {
    const Objective objective{.l1 = alphas(i), .fit_intercept = false, .factors = factors, .positive = true};
    CHECK(optimality_violation(problem.X, problem.y, problem.weights_or_ones(), objective, path.coefficients().col(i)) <
          1e-9);
    CHECK(path.intercepts()(i) == 0);
  }
}

TEST_CASE("The path of a pipeline is that of its final step") {
  const Problem problem = make_problem({.weighted = true});
  const auto path = fw::regularization_path(scaled_lasso(1), problem.X, problem.y, {0.3, 0.03}, problem.weights);
  const auto model = fit(scaled_lasso(0.03), problem);
  CHECK(relative_error(path.coefficients().col(1), model.final_step().coefficients()) < 1e-9);
}

TEST_CASE("A path rejects bad alphas and data") {
  Problem line = four_points();
  const auto path_through = [&](const std::vector<double>& alphas) {
    return thrown_message([&] { return fw::regularization_path(fw::Ridge{}, line.X, line.y, alphas); });
  };
  check_mentions(path_through({}), {"regularization_path: ", "alphas"});
  check_mentions(path_through({1, -2}), {"regularization_path: ", "alphas(1)", "-2"});
  check_mentions(path_through({not_a_number}), {"regularization_path: ", "alphas(0)", "nan"});
  line.X(2, 0) = infinity;
  check_mentions(path_through({1}), {"regularization_path: X(2, 0) is inf"});
}

}  // namespace regularization_path_test
