#include <foldwise/foldwise.hpp>
#include <string>
#include <vector>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace scikit_learn_test {

using namespace support;

// The expected values are written by tests/fixtures/make_fixtures.py.

Problem fixture_problem(bool weighted) {
  const Table table = fixture_table("problem.csv");
  return {table.columns("x0", "x4"), table.column("y"), weighted ? table.column("weight") : VectorXd()};
}

fw::LinearModel fit_as_described(const Table& models, Index row) {
  const auto flag = [&](const std::string& name) { return models.number(row, name) == 1; };
  const auto rows = static_cast<Index>(models.number(row, "rows"));
  const Problem problem = fixture_problem(flag("weighted")).subset(row_range(0, rows));
  const std::string& name = models.text(row, "estimator");
  const double alpha = models.number(row, "alpha");
  const bool intercept = flag("fit_intercept");
  if (name == "OLS") return fit(fw::OLS{.fit_intercept = intercept}, problem);
  if (name == "Ridge") return fit(fw::Ridge{.alpha = alpha, .fit_intercept = intercept}, problem);
  if (name == "Lasso") {
    return fit(fw::Lasso{.alpha = alpha, .fit_intercept = intercept, .positive = flag("positive")}, problem);
  }
  const double l1_ratio = models.number(row, "l1_ratio");
  return fit(
      fw::ElasticNet{.alpha = alpha, .l1_ratio = l1_ratio, .fit_intercept = intercept, .positive = flag("positive")},
      problem);
}

TEST_CASE("Linear models agree with scikit-learn") {
  const Table models = fixture_table("linear_models.csv");
  const MatrixXd coefficients = models.columns("x0", "x4");
  REQUIRE(models.rows() > 0);
  for (Index row = 0; row < models.rows(); ++row) {
    CAPTURE(row, models.text(row, "estimator"));
    const fw::LinearModel model = fit_as_described(models, row);
    CHECK(relative_error(model.coefficients(), coefficients.row(row).transpose()) < 1e-9);
    CHECK(relative_error(model.intercept(), models.number(row, "intercept")) < 1e-9);
  }
}

TEST_CASE("The scaler agrees with scikit-learn") {
  const bool weighted = GENERATE(false, true);
  const Table expected = fixture_table("scalers.csv").where("weighted", weighted ? "1" : "0");
  const Problem problem = fixture_problem(weighted);
  const auto scaler = weighted ? fw::StandardScaler{}.fit(problem.X, fw::Weights{problem.weights})
                               : fw::StandardScaler{}.fit(problem.X);
  const MatrixXd scaled = scaler.transform(problem.X);
  CHECK(relative_error(scaler.mean(), expected.column("mean")) < 1e-14);
  CHECK(relative_error(scaler.scale(), expected.column("scale")) < 1e-14);
  CHECK(relative_error(scaled.row(0).transpose(), expected.column("first_row")) < 1e-13);
}

TEST_CASE("Polynomial columns agree with scikit-learn") {
  const bool interaction_only = GENERATE(false, true);
  const Table expected =
      fixture_table("polynomial_columns.csv").where("interaction_only", interaction_only ? "1" : "0");
  const MatrixXd X = fixture_problem(false).X;
  const auto features = fw::PolynomialFeatures{.degree = 3, .interaction_only = interaction_only}.fit(X);
  const MatrixXd expanded = features.transform(X);
  CHECK(entrywise_error(expanded.row(0).transpose(), expected.column("first_row")) < 1e-15);

  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(expected.rows()));
  for (Index row = 0; row < expected.rows(); ++row) names.push_back(expected.text(row, "name"));
  CHECK(features.feature_names({"x0", "x1", "x2", "x3", "x4"}) == names);
}

TEST_CASE("Unshuffled splits and their scores agree with scikit-learn") {
  const Table rows = fixture_table("splits.csv");
  const auto rows_with = [&](const std::string& name, double value) {
    Rows matching;
    for (Index row = 0; row < rows.rows(); ++row) {
      if (rows.number(row, name) == value) matching.push_back(row);
    }
    return matching;
  };
  const fw::KFold folds{.folds = 4, .shuffle = false};
  double fold = 0;
  for (const fw::Split& split : splits_of(folds, rows.rows())) CHECK(split.test == rows_with("fold", fold++));
  CHECK(splits_of(fw::Holdout{.shuffle = false}, rows.rows())[0].test == rows_with("held_out", 1));

  const Problem problem = fixture_problem(false);
  const Table expected = fixture_table("fold_scores.csv");
  const auto scores = [&](const auto& estimator) -> VectorXd {
    return fw::grid_search(std::vector{estimator}, problem.X, problem.y, folds).scores().transpose();
  };
  CHECK(entrywise_error(scores(polynomial_ridge(2, 0.5)), expected.column("polynomial_ridge")) < 1e-9);
  CHECK(entrywise_error(scores(scaled_lasso(0.1)), expected.column("scaled_lasso")) < 1e-9);
}

}  // namespace scikit_learn_test
