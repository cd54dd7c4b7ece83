#include <cmath>
#include <foldwise/foldwise.hpp>
#include <string>
#include <vector>

#include "../../examples/auto_mpg.hpp"
#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace published_test {

using namespace support;

/// The 392 complete cars: horsepower, weight and displacement against miles per gallon.
Problem cars() {
  const auto_mpg::Dataset dataset = auto_mpg::complete(auto_mpg::read_cars());
  return {dataset.X, dataset.y};
}

Table published(const std::string& dataset, const std::string& quantity) {
  return reference_table("textbook/published.csv").where("dataset", dataset).where("quantity", quantity);
}

MatrixXd standardised(const MatrixXd& X) { return fw::StandardScaler{}.fit(X).transform(X); }

TEST_CASE("Leave-one-out errors on the cars are those of James et al., chapter 5") {
  const VectorXd expected =
      vector_of({24.23151, 19.24821, 19.33498, 19.42443, 19.03321, 18.97864, 18.83305, 18.96115, 19.06863, 19.49093});
  const Problem all = cars();
  const MatrixXd horsepower = all.X.col(0);
  const auto degrees = each(polynomial_ols, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  const VectorXd errors = fw::grid_search(degrees, horsepower, all.y, fw::LeaveOneOut{}).mean_scores();
  for (Index i = 0; i < expected.size(); ++i) {
    CAPTURE(i, errors(i));
    CHECK(rounds_to(errors(i), expected(i), 5));
  }
}

TEST_CASE("The unscaled quadratic model of the cars has the known coefficients") {
  Problem problem = cars();
  problem.X = MatrixXd(fw::PolynomialFeatures{}.fit(problem.X).transform(problem.X));
  // As printed in lecture 15 of UC Berkeley's Data 100, Spring 2022.
  CHECK(entrywise_error(parameters(fit(ridge(1e4), problem)),
                        vector_of({56.1888542, -5.56414449e-02, -7.93804083e-03, -8.22081425e-02, -6.18785466e-04,
                                   -2.55492157e-05, 9.47353944e-04, 7.58061062e-07, 1.07439477e-05, -1.64344898e-04})) <
        1e-8);
  // The exact solution.
  CHECK(entrywise_error(parameters(fit(lasso(10), problem)),
                        vector_of({63.4123231, 0, -1.97793009e-02, 0, -8.95586329e-04, -1.80267424e-05, 9.38147493e-04,
                                   3.58022135e-06, -2.55535340e-05, -7.60841374e-05})) < 1e-8);
}

TEST_CASE("The alpha curve of Data 100's lab 8 is reproduced", "[reference]") {
  const Table houses = reference_table("lecture/lab8_boston.csv");
  const Table curve = reference_table("lecture/lab8_alpha_curve.csv");
  const MatrixXd raw = houses.columns("CRIM", "LSTAT");
  MatrixXd features(raw.rows(), 4 * raw.cols());
  features << raw, raw.cwiseAbs2(), raw.cwiseSqrt(), raw.unaryExpr([](double x) { return std::tanh(x); });

  Rows training(455);
  for (Index row = 0; row < houses.rows(); ++row) {
    const auto position = static_cast<std::size_t>(houses.number(row, "order_seed25"));
    if (position < training.size()) training[position] = row;
  }
  const Problem problem = Problem{standardised(features), houses.column("MEDV")}.subset(training);
  std::vector<fw::Ridge> candidates;
  for (const double alpha : curve.column("alpha")) candidates.push_back(ridge(alpha));

  const auto search = fw::grid_search(candidates, problem.X, problem.y, fw::KFold{.folds = 4, .shuffle = false},
                                      fw::root_mean_squared_error);
  // One tanh column varies by 2e-12, so the last bit of the platform's tanh moves the curve by 1e-6.
  CHECK(entrywise_error(search.mean_scores(), curve.column("stored_cv4_rmse")) < 1e-5);
  CHECK(rounds_to(search.best_estimator().alpha, 0.412463, 6));
}

TEST_CASE("The prostate results of Hastie et al. are reproduced", "[reference]") {
  const Table table = reference_table("textbook/prostate.csv");
  const Problem all{standardised(table.columns("lcavol", "pgg45")), table.column("lpsa")};
  Rows train;
  Rows test;
  for (Index row = 0; row < table.rows(); ++row) (table.number(row, "train") == 1 ? train : test).push_back(row);

  const auto check_against = [&](const std::string& name, const fw::LinearModel& model, double test_error) {
    CAPTURE(name);
    const Problem held_out = all.subset(test);
    CHECK(entrywise_error(parameters(model), published("prostate", name).column("recomputed")) < 1e-8);
    CHECK(rounds_to(fw::mean_squared_error(held_out.y, VectorXd(model.predict(held_out.X))), test_error, 3));
  };
  check_against("ols_sd_ddof0", fit(fw::OLS{}, all.subset(train)), 0.521);
  check_against("ridge_27_ddof0", fit(ridge(27), all.subset(train)), 0.492);
  check_against("lasso_0.209_ddof0", fit(lasso(0.209), all.subset(train)), 0.479);
}

TEST_CASE("Bishop's table of polynomial coefficients is reproduced", "[reference]") {
  const int degree = GENERATE(0, 1, 3, 9);
  const Table points = reference_table("textbook/prml_curvefitting.csv");
  const Table table = published("prml", "M" + std::to_string(degree));
  const VectorXd actual =
      parameters(fit(polynomial_ols(degree), {points.column("x"), points.column("t")}).final_step());
  CAPTURE(degree);
  CHECK(entrywise_error(actual, table.column("recomputed")) < 1e-9);
  // The book prints two decimals, and the points are given to six.
  for (Index i = 0; i < table.rows(); ++i) {
    const double printed = table.number(i, "published");
    CHECK(std::abs(actual(i) - printed) < 0.005 + 7e-6 * std::abs(printed));
  }
}

}  // namespace published_test
