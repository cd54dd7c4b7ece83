#include <foldwise/detail/solvers/lasso/coordinate_descent.hpp>

#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace coordinate_descent_test {

using namespace support;

fw::ElasticNet descending(double alpha) {
  return {.alpha = alpha, .l1_ratio = 1, .tolerance = 1e-13, .solver = fw::LassoSolver::coordinate_descent};
}

TEST_CASE("Coordinate descent reaches the minimum on dense and sparse X, tall and wide") {
  const bool is_wide = GENERATE(false, true);
  const Problem problem = make_problem({.rows = 50, .columns = is_wide ? 300 : 10, .weighted = GENERATE(false, true)});
  fw::ElasticNet estimator = descending(0.05);
  estimator.l1_ratio = GENERATE(1.0, 0.3);
  estimator.positive = GENERATE(false, true);
  const Objective objective{
      .l1 = 0.05 * estimator.l1_ratio, .l2 = 0.05 * (1 - estimator.l1_ratio), .positive = estimator.positive};
  CHECK(optimality_violation(problem, objective, fit(estimator, problem)) < 1e-9);
  const Eigen::SparseMatrix<double> sparse = problem.X.sparseView();
  CHECK(optimality_violation(problem, objective, estimator.fit(sparse, problem.y, problem.weights_or_ones())) < 1e-9);
}

TEST_CASE("The solver that is asked for is the one that runs") {
  // Two correlated features take the active set one Newton step, and coordinate descent many sweeps.
  const Problem problem = make_problem({.columns = 2, .correlation = 0.99, .noise = 0});
  fw::Lasso estimator{.alpha = 1e-4, .max_iterations = 3};
  CHECK(fit(estimator, problem).support().size() == 2);
  estimator.solver = fw::LassoSolver::coordinate_descent;
  CHECK_THROWS_AS(fit(estimator, problem), fw::ConvergenceError);
}

TEST_CASE("Paths and searches by coordinate descent equal its single fits") {
  const Problem problem = make_problem({.rows = 40, .columns = GENERATE(6, 150)});
  check_path_equals_fits(descending, problem, {1, 0.5, 0.25, 0.1, 0.05}, iterative_tolerance);
  const std::vector candidates = each(descending, {1, 0.3, 0.1});
  check_search_equals_refits(candidates, problem, fw::KFold{.folds = 3}, iterative_tolerance);
  const Eigen::SparseMatrix<double> sparse = problem.X.sparseView();
  check_scores_equal_refits(fw::grid_search(candidates, sparse, problem.y, fw::KFold{}).scores(), candidates, problem,
                            splits_of(fw::KFold{}, 40), iterative_tolerance);
}

TEST_CASE("Coordinate descent crosses the valleys of a nearly saturated fit") {
  const Problem problem = make_one_hot_problem(40, 6, 30, GENERATE(range<std::uint64_t>(0, 8)));
  const fw::Lasso estimator{.alpha = 3e-4, .max_iterations = 20'000, .solver = fw::LassoSolver::coordinate_descent};
  CHECK(optimality_violation(problem, {.l1 = estimator.alpha}, fit(estimator, problem)) < certified_violation);
}

}  // namespace coordinate_descent_test
