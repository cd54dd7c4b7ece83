#include <Eigen/SparseCore>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <string>
#include <type_traits>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace logistic_regression_test {

using namespace support;

static_assert(fw::Estimator<fw::LogisticRegression>);
static_assert(std::is_same_v<fw::ModelOf<fw::LogisticRegression>, fw::LogisticModel>);

/// How closely two ways to the same minimum agree.
constexpr double agreement = 1e-6;

void check_optimal(const fw::LogisticRegression& estimator, const Problem& problem) {
  CAPTURE(estimator.alpha, estimator.l1_ratio, problem.X.rows(), problem.X.cols(), problem.y.maxCoeff());
  CHECK(logistic_violation(problem, estimator, fit(estimator, problem)) < iterative_tolerance);
}

double difference(const fw::LogisticModel& actual, const fw::LogisticModel& expected) {
  return relative_error(parameters(actual), parameters(expected));
}

Problem eight_points() { return {column_of({0, 1, 2, 3, 4, 5, 6, 7}), vector_of({0, 0, 1, 0, 1, 0, 1, 1})}; }

TEST_CASE("Without a penalty, a binary feature gives each group its observed odds") {
  const Problem groups{column_of({0, 0, 0, 0, 1, 1, 1}), vector_of({0, 0, 0, 1, 0, 1, 1})};
  const auto model = fit(logistic(0), groups);
  CHECK(relative_error(parameters(model), vector_of({std::log(1.0 / 3), std::log(6.0)})) < agreement);
  CHECK(relative_error(model.predict_proba(column_of({0, 1})), MatrixXd{{0.75, 0.25}, {1.0 / 3, 2.0 / 3}}) < agreement);
  CHECK(identical(as_doubles(model.predict(column_of({0, 1}))), vector_of({0, 1})));
}

TEST_CASE("Logistic fits meet their optimality conditions, tall or wide") {
  const int classes = GENERATE(2, 4);
  const Index columns = GENERATE(5, 150);
  const bool weighted = GENERATE(false, true);
  const double l1_ratio = GENERATE(0.0, 0.5, 1.0);
  const Problem problem = make_labelled_problem(classes, {.columns = columns, .weighted = weighted});
  for (const double alpha : {0.05, 3.0}) check_optimal(logistic(alpha, l1_ratio), problem);
  check_optimal({.l1_ratio = l1_ratio, .fit_intercept = false}, problem);
  check_optimal({.l1_ratio = l1_ratio, .positive = true}, problem);

  VectorXd factors = VectorXd::LinSpaced(columns, 0.5, 3);
  factors(1) = 0;
  check_optimal({.alpha = 2, .l1_ratio = l1_ratio, .penalty_factors = factors}, problem);
}

TEST_CASE("Logistic regression needs no scaling, whatever the penalty") {
  const std::string name = GENERATE(as<std::string>{}, "iris", "wine", "breast_cancer");
  const double l1_ratio = GENERATE(0.0, 0.5, 1.0);
  for (const double alpha : {0.01, 1.0, 100.0}) check_optimal(logistic(alpha, l1_ratio), classic_problem(name));
}

TEST_CASE("Overlapping classes need no penalty") {
  check_optimal(logistic(0), make_labelled_problem(GENERATE(2, 3), {.rows = 300}));
}

TEST_CASE("A logistic model's probabilities, scores and labels agree") {
  const int classes = GENERATE(2, 3);
  const Problem problem = make_labelled_problem(classes);
  const auto model = fit(logistic(1), problem);
  REQUIRE(model.coefficients().cols() == (classes == 2 ? 1 : classes));

  MatrixXd scores = MatrixXd::Zero(problem.X.rows(), classes);
  auto linear = scores.rightCols(model.coefficients().cols());
  linear = (problem.X * model.coefficients()).rowwise() + model.intercepts().transpose();
  CHECK(relative_error(model.decision_function(problem.X), linear) < 1e-13);

  const Eigen::ArrayXXd odds = scores.array().exp();
  CHECK(entrywise_error(model.predict_proba(problem.X), (odds.colwise() / odds.rowwise().sum()).matrix()) < 1e-12);
  const Eigen::VectorXi labels = model.predict(problem.X);
  for (Index i = 0; i < scores.rows(); ++i) CHECK(scores(i, labels(i)) == scores.row(i).maxCoeff());
  if (classes > 2) CHECK(std::abs(model.intercepts().sum()) < 1e-12);
}

TEST_CASE("Integer weights are repeated rows to logistic regression, and zero weights absent ones") {
  Problem problem = make_labelled_problem(GENERATE(2, 3), {.weighted = true});
  problem.weights(0) = 0;
  problem.X(0, 0) = 1e6;
  const fw::LogisticRegression estimator{.l1_ratio = GENERATE(0.0, 1.0), .balanced = GENERATE(false, true)};
  CHECK(difference(fit(estimator, problem), fit(estimator, problem.with_repeated_rows())) < agreement);
}

TEST_CASE("Balancing gives each class an equal share of the total weight") {
  const int classes = GENERATE(2, 3);
  const Problem problem = make_labelled_problem(classes, {.weighted = true});
  Problem by_hand = problem;
  for (Index i = 0; i < problem.y.size(); ++i) {
    const double class_weight = (problem.y.array() == problem.y(i)).select(problem.weights, 0).sum();
    by_hand.weights(i) *= problem.weights.sum() / (classes * class_weight);
  }
  CHECK(logistic_violation(by_hand, logistic(1), fit(fw::LogisticRegression{.balanced = true}, problem)) <
        iterative_tolerance);
}

TEMPLATE_TEST_CASE("Sparse logistic fits equal dense ones", "", Eigen::SparseMatrix<double>,
                   (Eigen::SparseMatrix<double, Eigen::RowMajor>)) {
  const int classes = GENERATE(2, 3);
  Problem dense = make_labelled_problem(classes, {.columns = GENERATE(8, 150), .weighted = true});
  dense.X = (dense.X.array().abs() > 1).select(dense.X, 0);
  dense.X.col(5).array() += 100;
  dense.X.col(6).setZero();
  const TestType X = dense.X.sparseView();
  for (const double l1_ratio : {0.0, 1.0}) {
    const auto model = logistic(1, l1_ratio).fit(X, dense.y, dense.weights);
    CHECK(difference(model, fit(logistic(1, l1_ratio), dense)) < agreement);
    CHECK(relative_error(model.predict_proba(X), model.predict_proba(dense.X)) < 1e-12);
    const auto scaled = scaled_logistic(1, l1_ratio);
    CHECK(relative_error(scaled.fit(X, dense.y, dense.weights).predict_proba(X),
                         fit(scaled, dense).predict_proba(dense.X)) < agreement);
  }
}

TEST_CASE("Logistic regression takes row-major floats and integer labels") {
  Problem problem = make_labelled_problem(3);
  const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> X = problem.X.cast<float>();
  const Eigen::VectorXi y = problem.y.cast<int>();
  problem.X = X.cast<double>();
  CHECK(difference(logistic(1).fit(X, y), fit(logistic(1), problem)) < agreement);
}

TEST_CASE("A logistic path equals single fits, in the caller's order") {
  const int classes = GENERATE(2, 3);
  const Problem problem = make_labelled_problem(classes, {.columns = GENERATE(5, 150), .weighted = true});
  const double l1_ratio = GENERATE(0.0, 1.0);
  const std::vector<double> alphas{1, 1000, 0.1, 5};
  const auto path = fw::regularization_path(logistic(1, l1_ratio), problem.X, problem.y, alphas, problem.weights);
  const Index outputs = classes == 2 ? 1 : classes;
  REQUIRE(path.coefficients().cols() == 4 * outputs);
  for (Index first = 0; const double alpha : alphas) {
    const auto model = fit(logistic(alpha, l1_ratio), problem);
    CHECK(relative_error(path.coefficients().middleCols(first, outputs), model.coefficients()) < agreement);
    CHECK(relative_error(path.intercepts().segment(first, outputs), model.intercepts()) < agreement);
    first += outputs;
  }
}

TEST_CASE("A logistic L1 grid starts where the first coefficient enters") {
  const Problem problem = make_labelled_problem(GENERATE(2, 3));
  const fw::LogisticRegression estimator{.l1_ratio = GENERATE(0.5, 1.0), .balanced = GENERATE(false, true)};
  const VectorXd alphas = fw::alpha_grid(estimator, problem.X, problem.y);
  const auto support_at = [&](double alpha) {
    fw::LogisticRegression candidate = estimator;
    candidate.alpha = alpha;
    return fit(candidate, problem).support();
  };
  CHECK(support_at(alphas(0)).empty());
  CHECK(support_at(0.999 * alphas(0)).size() == 1);
}

TEST_CASE("A scaler folds into a logistic model") {
  const Problem problem = make_labelled_problem(GENERATE(2, 3));
  const auto pipeline = fit(scaled_logistic(1), problem);
  const fw::LogisticModel folded = fw::in_input_units(pipeline);
  CHECK(identical(as_doubles(folded.classes()), as_doubles(pipeline.classes())));
  CHECK(relative_error(folded.predict_proba(problem.X), pipeline.predict_proba(problem.X)) < 1e-12);
}

TEST_CASE("An offset costs logistic regression no digits") {
  Problem problem = eight_points();
  const MatrixXd probabilities = fit(logistic(1), problem).predict_proba(problem.X);
  problem.X.array() += GENERATE(0.0, 1.7e9);
  const auto model = fit(logistic(1), problem);
  CHECK(rounds_to(model.coefficients()(0, 0), 0.506847, 6));
  CHECK(relative_error(model.predict_proba(problem.X), probabilities) < 1e-9);
}

TEST_CASE("Without a penalty, logistic probabilities do not depend on the units") {
  const Problem problem = eight_points();
  const MatrixXd X = GENERATE(1e-30, 1e30) * problem.X;
  CHECK(relative_error(logistic(0).fit(X, problem.y).predict_proba(X),
                       fit(logistic(0), problem).predict_proba(problem.X)) < agreement);
}

TEST_CASE("A constant column gets a logistic coefficient of exactly zero") {
  Problem problem = make_labelled_problem(GENERATE(2, 3), {.rows = 300});
  problem.X.col(2).setConstant(0.1);
  for (const double alpha : {0.0, 1.0}) CHECK(fit(logistic(alpha), problem).support() == Rows{0, 1, 3, 4});
}

TEST_CASE("Separated classes need a penalty, and the error says so") {
  const Problem problem{GENERATE(column_of({-2, -1, 1, 2}), column_of({-1, 0, 0, 1})), vector_of({0, 0, 1, 1})};
  check_mentions(thrown_message<fw::ConvergenceError>([&] { return fit(logistic(0), problem); }),
                 {"separat", "alpha > 0"});
  check_optimal(logistic(1e-6), problem);
}

TEST_CASE("One class that is separated from the others is enough for the error") {
  check_mentions(thrown_message<fw::ConvergenceError>([] { return fit(logistic(0), classic_problem("iris")); }),
                 {"separat", "alpha > 0"});
}

TEST_CASE("The caller's labels come back, whatever the order of the rows") {
  const VectorXd labels = GENERATE(vector_of({-1, 1}), vector_of({3, 7}), vector_of({10, 20, 30}));
  const Problem plain = make_labelled_problem(static_cast<int>(labels.size()));
  const auto relabel = [&](const VectorXd& y) -> VectorXd {
    return y.unaryExpr([&](double k) { return labels(static_cast<Index>(k)); });
  };
  const auto expected = fit(logistic(1), plain);
  const auto model = fit(logistic(1), {plain.X.colwise().reverse(), relabel(plain.y).reverse()});
  CHECK(identical(as_doubles(model.classes()), labels));
  CHECK(identical(as_doubles(model.predict(plain.X)), relabel(as_doubles(expected.predict(plain.X)))));
  CHECK(relative_error(model.predict_proba(plain.X), expected.predict_proba(plain.X)) < agreement);
}

TEST_CASE("Logistic losses and probabilities never overflow") {
  Problem problem = make_labelled_problem(GENERATE(2, 3));
  const auto model = fit(logistic(1), problem);
  const MatrixXd certain = model.predict_proba(MatrixXd(1e200 * problem.X));
  CHECK((certain.array() == 0 || certain.array() == 1).all());
  CHECK(identical(certain.rowwise().sum(), VectorXd::Ones(certain.rows())));

  problem.X.row(0) *= GENERATE(1e6, -1e6);
  check_optimal(logistic(1), problem);
}

TEST_CASE("A tiny probability keeps its digits") {
  const auto model = fit(logistic(1), eight_points());
  const double score = model.intercepts()(0) + 1000 * model.coefficients()(0, 0);
  CHECK(relative_error(model.predict_proba(column_of({1000}))(0, 0), std::exp(-score)) < 1e-11);
}

TEST_CASE("Logistic regression names what is wrong with its input") {
  Problem problem = make_labelled_problem(2, {.weighted = true});
  fw::LogisticRegression estimator;
  const auto check_fit_rejects = [&](const std::string& fragment) {
    check_rejects([&] { return fit(estimator, problem); }, {"LogisticRegression::fit: ", fragment});
  };
  SECTION("One class") {
    problem.y.setConstant(7);
    check_fit_rejects("class");
  }
  SECTION("One class with any weight") {
    problem.weights = problem.y;
    check_fit_rejects("class");
  }
  SECTION("A fractional label") {
    problem.y(3) = 0.5;
    check_fit_rejects("y(3) is 0.5");
  }
  SECTION("A label beyond int") {
    problem.y(3) = 1e10;
    check_fit_rejects("y(3) is 1");
  }
  SECTION("A missing label") {
    problem.y(3) = not_a_number;
    check_fit_rejects("y(3) is nan");
  }
  SECTION("An infinite feature") {
    problem.X(17, 3) = infinity;
    check_fit_rejects("X(17, 3) is inf");
  }
  SECTION("A negative weight") {
    problem.weights(4) = -2;
    check_fit_rejects("weights(4) is -2");
  }
  SECTION("Too few labels") {
    problem.y.conservativeResize(7);
    check_fit_rejects("7");
  }
  SECTION("A negative alpha") {
    estimator.alpha = -1;
    check_fit_rejects("alpha is -1");
  }
  SECTION("An l1_ratio above one") {
    estimator.l1_ratio = 1.5;
    check_fit_rejects("l1_ratio is 1.5");
  }
  SECTION("Too few penalty factors") {
    estimator.penalty_factors = {1.0, 1.0, 1.0};
    check_fit_rejects("penalty_factors");
  }
}

TEST_CASE("A logistic model checks what it is asked to predict") {
  const auto model = fit(logistic(1), eight_points());
  check_rejects([&] { return model.predict_proba(MatrixXd(MatrixXd::Ones(2, 3))); }, {"predict_proba", "3"});
  check_rejects([&] { return model.predict(column_of({1, not_a_number})); }, {"predict", "nan"});
}

TEST_CASE("A logistic fit that runs out of iterations says so") {
  CHECK_THROWS_AS(fit(fw::LogisticRegression{.max_iterations = 1}, classic_problem("breast_cancer")),
                  fw::ConvergenceError);
}

TEST_CASE("Logistic regression passes the conformance check", "[large]") {
  for (const auto& report : {fw::check_estimator(logistic(1)), fw::check_estimator(scaled_logistic(1, 1))}) {
    CAPTURE(report);
    CHECK(report.passed());
  }
}

TEST_CASE("An outlier on its own side of the boundary changes nothing") {
  const double l1_ratio = GENERATE(0.0, 1.0);
  const double alpha = GENERATE(0.0, 1.0);
  const Problem all{column_of({0, 1, 2, 3, 4, 5, 6, 7, GENERATE(1e4, 1e7, 1e9)}),
                    vector_of({0, 0, 1, 0, 1, 0, 1, 1, 1})};
  CHECK(difference(fit(logistic(alpha, l1_ratio), all), fit(logistic(alpha, l1_ratio), all.subset(row_range(0, 8)))) <
        agreement);
}

TEST_CASE("Test rows do not choose among a fold's tied l1 minima") {
  Problem problem = make_labelled_problem(2);
  problem.X.col(1) = problem.X.col(0);
  problem.X(0, 1) += 6 * problem.y[0] - 3;
  const fw::KFold folds{.shuffle = false};
  const fw::Split first = folds.split(problem.y)[0];
  const Problem test = problem.subset(first.test);
  const fw::LogisticRegression l1 = logistic(1, 1);
  const double refit = fw::log_loss(test.y, fit(l1, problem.subset(first.train)).predict_proba(test.X));
  CHECK(relative_error(fw::grid_search(std::vector{l1}, problem.X, problem.y, folds, fw::log_loss).scores()(0, 0),
                       refit) < agreement);
}

}  // namespace logistic_regression_test
