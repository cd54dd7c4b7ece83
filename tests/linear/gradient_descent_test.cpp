#include <Eigen/SparseCore>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <foldwise/linear/constrained.hpp>
#include <foldwise/linear/gradient_descent.hpp>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace gradient_descent_test {

using namespace support;
using RidgeDescent = fw::GradientDescent<fw::Ridge>;
using LogisticDescent = fw::GradientDescent<fw::LogisticRegression>;

template <class Objective>
void check_reaches(const Objective& objective, const Problem& problem) {
  const auto model = fit(fw::GradientDescent{.objective = objective}, problem);
  CHECK(relative_error(parameters(model), parameters(fit(objective, problem))) < 1e-6);
  CHECK(model.support() == fit(objective, problem).support());
  const VectorXd& losses = model.loss_history();
  const Index steps = model.iterations();
  CHECK((losses.tail(steps) - losses.head(steps)).maxCoeff() < 1e-14 * losses(0));
}

template <class Estimator>
std::string failure(const Estimator& estimator, const Problem& problem) {
  return thrown_message<fw::ConvergenceError>([&] { return fit(estimator, problem); });
}

TEST_CASE("Gradient descent reaches the direct solvers' answers, downhill all the way") {
  const Problem problem = make_problem({.weighted = GENERATE(false, true)});
  const bool intercept = GENERATE(true, false);
  check_reaches(fw::OLS{intercept}, problem);
  check_reaches(fw::Ridge{7, intercept}, problem);
  check_reaches(fw::Lasso{0.3, intercept}, problem);
  check_reaches(fw::ElasticNet{0.2, 0.4, intercept, {2, 1, 0, 1, 1}, true}, problem);
}

TEST_CASE("Gradient descent works from the rows of wide data, dense or sparse") {
  const Problem wide = make_problem({.rows = 10, .columns = 40, .weighted = true});
  check_reaches(fw::OLS{}, wide);
  const Eigen::SparseMatrix<double> sparse = wide.X.sparseView();
  CHECK(relative_error(parameters(RidgeDescent{ridge(300)}.fit(sparse, wide.y)),
                       parameters(ridge(300).fit(wide.X, wide.y))) < 1e-8);
}

TEST_CASE("Gradient descent reaches logistic regression's answer") {
  const Problem problem = make_labelled_problem(GENERATE(2, 3), {.rows = 40, .columns = 3, .weighted = true});
  check_reaches(fw::LogisticRegression{.alpha = 10, .fit_intercept = false, .tolerance = 1e-13}, problem);
  check_reaches(fw::LogisticRegression{.alpha = 20, .l1_ratio = 0.5, .tolerance = 1e-13, .balanced = true}, problem);
  const Eigen::SparseMatrix<double> sparse = problem.X.sparseView();
  const LogisticDescent descent{logistic(10)};
  CHECK(relative_error(parameters(descent.fit(sparse, problem.y)), parameters(descent.fit(problem.X, problem.y))) <
        1e-9);
}

TEST_CASE("With a tolerance of 0, the steps and losses are those of the textbook") {
  // The loss is (8.75 - 11 w + 6 w^2) / 8, so a step at rate 0.1 takes w to 0.85 w + 0.1375.
  const auto model = fit(RidgeDescent{.learning_rate = 0.1, .tolerance = 0, .max_iterations = 2}, four_points());
  const auto loss = [](double w) { return (8.75 - 11 * w + 6 * w * w) / 8; };
  CHECK(relative_error(model.coefficients()(0), 0.254375) < 1e-15);
  CHECK(relative_error(model.loss_history(), vector_of({loss(0), loss(0.1375), loss(0.254375)})) < 1e-15);
  CHECK(relative_error(fit(RidgeDescent{}, four_points()).learning_rate(), 1 / 1.5) < 1e-14);
}

TEST_CASE("Gradient descent does not depend on offsets, units, constant columns or rows without weight") {
  const double unit = GENERATE(1e-30, 1.0, 1e30);
  Problem line{MatrixXd{{1, 0.1}, {2, 0.1}, {3, 0.1}, {4, 0.1}, {1e6, 7}}, vector_of({1, 3, 2, 5, -1e6}),
               vector_of({1, 1, 1, 1, 0})};
  line.X = (line.X.array() + (unit == 1 ? 1.7e9 : 0)) * unit;
  line.y.array() += 1.7e9;
  CHECK(entrywise_error(fit(RidgeDescent{ridge(0)}, line).coefficients(), vector_of({1.1 / unit, 0})) < 1e-12);
  CHECK(fit(RidgeDescent{}, {four_points().X, VectorXd::Constant(4, 3)}).coefficients()(0) == 0);
  CHECK(fit(RidgeDescent{}, {MatrixXd::Ones(4, 1), four_points().y}).intercept() == 2.75);

  const Problem labelled{(column_of({0, 1, 2, 3, 4, 5, 6, 7}).array() + (unit == 1 ? 1.7e9 : 0)) * unit,
                         vector_of({3, 3, 7, 3, 7, 3, 7, 7})};
  const auto model = fit(LogisticDescent{logistic(unit * unit)}, labelled);
  CHECK(rounds_to(model.coefficients()(0) * unit, 0.506847, 6));
  CHECK(identical(as_doubles(model.predict(labelled.X)), vector_of({3, 3, 3, 3, 7, 7, 7, 7})));
}

TEST_CASE("Projected descent reaches the solution inside the ball") {
  const Problem problem = make_problem({.weighted = true});
  const double radius = GENERATE(0.0, 1e-20, 0.3, 1.5, 100.0);
  const VectorXd round = fit(fw::ConstrainedRidge{radius}, problem).coefficients();
  const VectorXd sharp = fit(fw::ConstrainedLasso{radius}, problem).coefficients();
  CHECK(relative_error(fit(RidgeDescent{.objective = ridge(0), .radius = radius}, problem).coefficients(), round) <
        1e-7);
  CHECK(relative_error(fit(fw::GradientDescent{.objective = lasso(0), .radius = radius}, problem).coefficients(),
                       sharp) < 1e-7);
  CHECK(relative_error(
            fit(RidgeDescent{.objective = ridge(0), .radius = radius, .norm = fw::Norm::l1}, problem).coefficients(),
            sharp) < 1e-7);
}

TEST_CASE("A rate that diverges is an error that says so") {
  // The curvature is 1.5, so the rates below 4 / 3 converge.
  const Problem line = four_points();
  CHECK(relative_error(fit(RidgeDescent{.learning_rate = 1.3}, line).coefficients()(0), 5.5 / 6) < 1e-9);
  const double rate = GENERATE(1.334, 10.0, 1e308);
  check_mentions(failure(RidgeDescent{.learning_rate = rate}, line), {"diverges", "learning_rate", "0.666667"});
  check_mentions(failure(RidgeDescent{.learning_rate = rate, .tolerance = 0, .max_iterations = 3}, line), {"diverges"});
  check_mentions(failure(LogisticDescent{.learning_rate = 30}, {line.X, vector_of({0, 1, 0, 1})}), {"diverges"});
  check_mentions(
      failure(LogisticDescent{.objective = logistic(0), .learning_rate = 30}, {line.X, vector_of({0, 1, 0, 1})}),
      {"diverges"});
  check_mentions(failure(RidgeDescent{.learning_rate = 1e-6, .max_iterations = 50}, line), {"max_iterations = 50"});
}

TEST_CASE("Separation is an error, unless a ball bounds the coefficients") {
  const double inner = GENERATE(1.0, 0.0);
  const Problem separable{column_of({-1 - inner, -inner, inner, 1 + inner}), vector_of({0, 0, 1, 1})};
  check_mentions(failure(LogisticDescent{logistic(0)}, separable), {"separation", "alpha > 0"});
  CHECK(relative_error(fit(LogisticDescent{.objective = logistic(0), .radius = 2}, separable).coefficients()(0), 2) <
        1e-15);
}

TEST_CASE("Gradient descent works in pipelines and searches, where a diverging rate fails its candidate") {
  CHECK(fw::check_estimator(fw::Pipeline{fw::StandardScaler{}, LogisticDescent{}}));
  CHECK(fw::check_estimator(RidgeDescent{}));
  const Problem problem = make_problem();
  const std::vector<RidgeDescent> candidates{{.learning_rate = 50}, {.radius = 1e3}, {.radius = 100}};
  const auto search = fw::grid_search(candidates, problem.X, problem.y, fw::KFold{});
  CHECK(search.failed(0));
  CHECK(search.best_index() == 2);
  CHECK(relative_error(search.best_score(), fw::cross_validate(ridge(1), problem.X, problem.y, fw::KFold{}).mean()) <
        1e-7);
  CHECK(RidgeDescent{ridge(2)}.simpler_than({.radius = 1}));
}

TEST_CASE("A descent's model is rebuilt from its accessors, and bad arguments are refused") {
  const Problem line = four_points();
  const auto model = fit(RidgeDescent{}, line);
  const RidgeDescent::Model rebuilt({model.fits(), 1}, model.loss_history(), model.learning_rate());
  CHECK(identical(rebuilt.predict(line.X), model.predict(line.X)));
  CHECK(identical(rebuilt.loss_history(), model.loss_history()));
  check_rejects([&] { return RidgeDescent::Model({model.fits(), 1}, {1, -1}, 1); }, {"loss_history(1) is -1"});
  check_rejects([&] { return RidgeDescent::Model({model.fits(), 1}, {}, 1); }, {"loss_history is empty"});
  const auto refuses = [&](const RidgeDescent& descent, const char* words) {
    check_rejects([&] { return fit(descent, line); }, {"GradientDescent::fit", words});
  };
  refuses({.objective = ridge(-1)}, "alpha is -1");
  refuses({.learning_rate = 0}, "learning_rate is 0");
  refuses({.radius = -2}, "radius is -2");
  refuses({.tolerance = not_a_number}, "tolerance is nan");
  refuses({.max_iterations = 0}, "max_iterations is 0");
}

}  // namespace gradient_descent_test
