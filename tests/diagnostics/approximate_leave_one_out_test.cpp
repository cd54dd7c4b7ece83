#include <cmath>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace approximate_leave_one_out_test {

using namespace support;

VectorXd predictions_of(const fw::LinearModel& model, const MatrixXd& X) { return model.predict(X); }
VectorXd predictions_of(const fw::LogisticModel& model, const MatrixXd& X) { return model.predict_proba(X).col(1); }

double mean_squared_error_of(const VectorXd& y, const VectorXd& predictions) {
  return (y - predictions).array().square().mean();
}

double log_loss_of(const VectorXd& y, const VectorXd& probabilities) {
  return -(y.array() == 1).select(probabilities.array(), 1 - probabilities.array()).log().mean();
}

template <class Estimator>
VectorXd exact_leave_one_out(const Estimator& estimator, const Problem& problem) {
  VectorXd predictions(problem.y.size());
  for (const fw::Split& split : splits_of(fw::LeaveOneOut{}, problem.y.size())) {
    const auto model = fit(estimator, problem.subset(split.train));
    predictions(split.test[0]) = predictions_of(model, problem.subset(split.test).X)(0);
  }
  return predictions;
}

/// The full fit's own predictions are the approximation of order zero. The Newton step must leave no more than
/// `remainder` of their mean distance from exact leave-one-out, and of their score's.
template <class Estimator>
void check_close_to_exact(Estimator estimator, const Problem& problem, const std::vector<double>& alphas,
                          double (*score)(const VectorXd&, const VectorXd&), double remainder) {
  const auto result = fw::approximate_leave_one_out(estimator, problem.X, problem.y, alphas);
  for (Index k = 0; const double alpha : alphas) {
    CAPTURE(alpha);
    estimator.alpha = alpha;
    const VectorXd exact = exact_leave_one_out(estimator, problem);
    const VectorXd in_sample = predictions_of(fit(estimator, problem), problem.X);
    const VectorXd approximate = result.predictions().col(k);
    CHECK((approximate - exact).lpNorm<1>() < remainder * (in_sample - exact).lpNorm<1>());

    const double exact_score = score(problem.y, exact);
    CHECK(relative_error(result.scores()(k), score(problem.y, approximate)) < 1e-10);
    CHECK(std::abs(result.scores()(k) - exact_score) < remainder * (exact_score - score(problem.y, in_sample)));
    ++k;
  }
}

TEST_CASE("Approximate leave-one-out is exact at both ends of the Lasso path") {
  const Problem problem = four_points();
  const auto result = fw::approximate_leave_one_out(fw::Lasso{}, problem.X, problem.y, std::vector<double>{100, 0, 10});
  CHECK(relative_error(result.predictions().col(0), vector_of({10, 8, 9, 6}) / 3) < 1e-14);
  CHECK(rounds_to(result.scores()(1), 2.216553, 6));
  CHECK(result.best_index() == 1);
  CHECK(result.best_alpha() == 0);
}

TEST_CASE("Approximate leave-one-out is close to exact for Lasso and ElasticNet") {
  const Problem problem = make_problem({.rows = 120, .columns = 12});
  check_close_to_exact(lasso(1), problem, {0.01, 0.1, 0.003}, mean_squared_error_of, 0.25);
  check_close_to_exact(elastic_net(1), problem, {0.01, 0.1, 0.003}, mean_squared_error_of, 0.25);
}

TEST_CASE("Approximate leave-one-out is close to exact for logistic regression") {
  const Problem problem = make_labelled_problem(2, {.rows = 120, .columns = 8});
  check_close_to_exact(logistic(1), problem, {1, 10, 0.1}, log_loss_of, 0.05);
  check_close_to_exact(fw::LogisticRegression{.fit_intercept = false}, problem, {1}, log_loss_of, 0.05);
  check_close_to_exact(logistic(1, 1), problem, {1, 0.1}, log_loss_of, 0.25);
}

TEST_CASE("Approximate leave-one-out is close to exact on wide data with a smooth penalty") {
  check_close_to_exact(logistic(1), make_labelled_problem(2, {.rows = 40, .columns = 80}), {30}, log_loss_of, 0.05);
}

TEST_CASE("Approximate leave-one-out depends on neither offsets nor the choice of labels") {
  const Problem problem = make_labelled_problem(2);
  const MatrixXd X = (8 * problem.X).array().round();
  const std::vector<double> alphas{1, 10};
  const MatrixXd shifted = X.array() + 1.7e9;
  const VectorXd relabelled = 3 + 4 * problem.y.array();
  CHECK(relative_error(fw::approximate_leave_one_out(logistic(1), shifted, relabelled, alphas).predictions(),
                       fw::approximate_leave_one_out(logistic(1), X, problem.y, alphas).predictions()) < 1e-6);
}

TEST_CASE("Approximate leave-one-out names what it cannot do") {
  Problem problem = make_labelled_problem(3);
  const auto call = [&](const auto& estimator, const std::vector<double>& alphas) {
    return thrown_message([&] { return fw::approximate_leave_one_out(estimator, problem.X, problem.y, alphas); });
  };
  check_mentions(call(logistic(1), {1}), {"approximate_leave_one_out", "two classes"});
  check_mentions(call(lasso(1), {}), {"approximate_leave_one_out", "alphas"});
  check_mentions(call(lasso(1), {1, -2}), {"approximate_leave_one_out", "alphas(1) is -2"});
  problem.X(17, 3) = not_a_number;
  check_mentions(call(lasso(1), {1}), {"approximate_leave_one_out", "X(17, 3) is nan"});
}

TEST_CASE("Rows whose step cannot be trusted are refitted, so that wide data are scored rightly") {
  const Problem wide = make_problem({.rows = 30, .columns = 200, .seed = GENERATE(1U, 2U)});
  const VectorXd alphas = fw::alpha_grid(fw::Lasso{}, wide.X, wide.y, {.count = 8});
  const auto estimate = fw::approximate_leave_one_out(fw::Lasso{}, wide.X, wide.y, alphas);
  const auto exact = fw::grid_search(fw::Grid{lasso, fw::Axis{"alpha", alphas}}, wide.X, wide.y, fw::LeaveOneOut{});
  CHECK(entrywise_error(estimate.scores(), exact.mean_scores()) < 0.05);
  CHECK(estimate.refits() > 0);
  const Problem tall = make_problem({.rows = 1000});
  CHECK(fw::approximate_leave_one_out(fw::Lasso{}, tall.X, tall.y, alphas).refits() == 0);
}

TEST_CASE("Nearly separated classes are scored as leave-one-out scores them") {
  const Problem problem = make_labelled_problem(2, {.rows = 60, .columns = 25});
  const std::vector<double> alphas{1e-2, 1e-6};
  const auto exact = fw::grid_search(fw::Grid{[](double alpha) { return logistic(alpha); }, fw::Axis{"alpha", alphas}},
                                     problem.X, problem.y, fw::LeaveOneOut{});
  CHECK(entrywise_error(fw::approximate_leave_one_out(logistic(1), problem.X, problem.y, alphas).scores(),
                        exact.mean_scores()) < 0.05);
}

}  // namespace approximate_leave_one_out_test
