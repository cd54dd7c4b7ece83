#include <foldwise/detail/solvers/lasso/tied_minima.hpp>

#include "support/classification.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace tied_minima_test {

using namespace support;

constexpr auto descent = fw::LassoSolver::coordinate_descent;

TEST_CASE("Repeated columns share their coefficient, which gives the least norm") {
  // On the four points alone, Lasso(0.5) has the slope 0.7.
  const Problem line = four_points();
  MatrixXd X(4, 3);
  X << line.X, -line.X, line.X;
  const auto solver = GENERATE(fw::LassoSolver::automatic, descent);
  CHECK(relative_error(fw::Lasso{.alpha = 0.5, .solver = solver}.fit(X, line.y).coefficients(),
                       0.7 / 3 * vector_of({1, -1, 1})) < 1e-9);
  CHECK(relative_error(fw::Lasso{.alpha = 0.5, .positive = true, .solver = solver}.fit(X, line.y).coefficients(),
                       vector_of({0.35, 0, 0.35})) < 1e-9);
  // With x and 2x at the same price per unit of fit, the least norm is along (1, 2).
  X.col(1) = 2 * line.X;
  const fw::Lasso priced{.alpha = 0.5, .penalty_factors = {1, 2, 3}, .solver = solver};
  CHECK(relative_error(priced.fit(X, line.y).coefficients(), vector_of({0.14, 0.28, 0})) < 1e-9);
}

TEST_CASE("The minimum chosen is the limit of the elastic net as its ridge vanishes") {
  const Problem problem = make_one_hot_problem(40, 4, 20, GENERATE(range<std::uint64_t>(0, 6)));
  const double alpha = GENERATE(0.05, 0.005);
  const fw::ElasticNet nearly_lasso{.alpha = alpha, .l1_ratio = 1 - 1e-5};
  CHECK(relative_error(fit(lasso(alpha), problem).coefficients(), fit(nearly_lasso, problem).coefficients()) < 1e-3);
}

TEST_CASE("A fit, a path and a search choose the same among tied minima") {
  const Problem problem = make_one_hot_problem(100, 5, 41, GENERATE(range<std::uint64_t>(0, 3)));
  check_search_equals_refits(each(scaled_lasso, {0.3, 0.1, 0.03, 0.01}), problem, fw::KFold{.folds = 3},
                             iterative_tolerance);
  check_path_equals_fits(lasso, problem, {0.1, 0.01, 0.001}, iterative_tolerance);
}

TEST_CASE("Unpenalised features that outnumber the rows get the least norm of least squares") {
  const Problem problem = make_problem({.rows = 10, .columns = 30});
  VectorXd factors = VectorXd::Ones(30);
  factors.head(20).setZero();
  const VectorXd w = fit(fw::Lasso{.alpha = 0.1, .penalty_factors = factors}, problem).coefficients();
  CHECK(relative_error(w.head(20), fit(fw::OLS{}, {problem.X.leftCols(20), problem.y}).coefficients()) < 1e-9);
}

TEST_CASE("Repeated columns share their coefficient when the support is too large to factor") {
  // With 2 n columns in equal pairs, of which each marks one row, the pair's sum is the soft-thresholded target.
  constexpr Index n = 1200;
  Eigen::SparseMatrix<double> X(n, 2 * n);
  for (Index j = 0; j < 2 * n; ++j) X.insert(j / 2, j) = 1;
  const VectorXd y = VectorXd::LinSpaced(n, 2, 3);
  const VectorXd w = fw::Lasso{.alpha = 1.0 / n, .fit_intercept = false}.fit(X, y).coefficients();
  CHECK(relative_error(w.reshaped(2, n), ((y.array() - 1) / 2).transpose().replicate(2, 1).matrix()) < 1e-6);
}

TEST_CASE("Logistic regression chooses the same among tied minima in any order of the columns") {
  Problem problem = make_one_hot_problem(90, 3, 20, 1);
  const double classes = GENERATE(2.0, 3.0, 4.0);
  problem.y = (problem.y / 2).array().floor().max(0).min(classes - 1);
  const fw::LogisticRegression estimator = logistic(0.3, 1);
  const fw::LogisticModel model = fit(estimator, problem);
  const MatrixXd reversed = fit(estimator, {problem.X.rowwise().reverse(), problem.y}).coefficients();
  CHECK(relative_error(reversed.colwise().reverse(), model.coefficients()) < 1e-5);
  CHECK(logistic_violation(problem, estimator, model) < 1e-6);
}

}  // namespace tied_minima_test
