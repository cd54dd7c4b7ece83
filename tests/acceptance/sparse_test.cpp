#include <Eigen/SparseCore>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace sparse_test {

using namespace support;

using SparseColumns = Eigen::SparseMatrix<double>;
using SparseRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// About a third of the entries, with one empty column, one full column with an offset, and one constant column.
Problem mostly_zero_problem(const Recipe& recipe) {
  Problem problem = make_problem(recipe);
  Random random(recipe.seed);
  for (Index i = 3 * recipe.rows; i < problem.X.size(); ++i) {
    if (random.below(3) != 0) problem.X(i) = 0;
  }
  problem.X.col(0).array() += 100;
  problem.X.col(1).setZero();
  problem.X.col(2).setConstant(0.1);
  return problem;
}

Problem tall_or_wide_problem() {
  const Index columns = GENERATE(9, 70);
  const bool weighted = GENERATE(false, true);
  return mostly_zero_problem({.rows = 45, .columns = columns, .weighted = weighted});
}

SparseColumns scattered_matrix(Index rows, Index columns, int entries_per_column) {
  Random random(1);
  std::vector<Eigen::Triplet<double, Index>> entries;
  for (Index j = 0; j < columns; ++j) {
    for (int entry = 0; entry < entries_per_column; ++entry) {
      const Index row = random.below(rows);
      entries.emplace_back(row, j, 1 + random.noise());
    }
  }
  SparseColumns X(rows, columns);
  X.setFromTriplets(entries.begin(), entries.end());
  return X;
}

/// Tells which kind of matrix it was given.
struct SparseAware {
  static constexpr bool accepts_sparse = true;
  struct Model {
    double value = 0;
    [[nodiscard]] VectorXd predict(const auto& X) const { return VectorXd::Constant(X.rows(), value); }
  };
  [[nodiscard]] Model fit(const MatrixXd& /*X*/, const VectorXd& /*y*/) const { return {1}; }
  [[nodiscard]] Model fit(const SparseColumns& /*X*/, const VectorXd& /*y*/) const { return {2}; }
};

TEMPLATE_TEST_CASE("Sparse fits equal dense ones", "", SparseColumns, SparseRows) {
  const Problem dense = tall_or_wide_problem();
  const TestType X = dense.X.sparseView();
  const auto error = [&](const auto& estimator) {
    const auto model = dense.weighted() ? estimator.fit(X, dense.y, dense.weights) : estimator.fit(X, dense.y);
    const MatrixXd elsewhere = dense.X.colwise().reverse().rowwise().reverse();
    const TestType sparse_elsewhere = elsewhere.sparseView();
    return relative_error(model.predict(sparse_elsewhere), fit(estimator, dense).predict(elsewhere));
  };
  CHECK(error(fw::OLS{}) < closed_form_tolerance);
  CHECK(error(ridge(0.5)) < closed_form_tolerance);
  CHECK(error(fw::Ridge{.fit_intercept = false}) < closed_form_tolerance);
  CHECK(error(scaled_ridge(0.5)) < closed_form_tolerance);
  CHECK(error(lasso(0.05)) < iterative_tolerance);
  CHECK(error(scaled_lasso(0.05)) < iterative_tolerance);
  CHECK(error(fw::ElasticNet{.alpha = 0.05, .positive = true}) < iterative_tolerance);
}

TEMPLATE_TEST_CASE("Sparse searches equal dense refits", "", SparseColumns, SparseRows) {
  const Problem dense = tall_or_wide_problem();
  const TestType X = dense.X.sparseView();
  const auto check_search = [&](const auto& candidates, const auto& splitter, double tolerance) {
    const auto search = fw::grid_search(candidates, X, dense.y, splitter, options_for(dense));
    check_scores_equal_refits(search.scores(), candidates, dense, splits_of(splitter, X.rows()), tolerance);
    CHECK(relative_error(search.best_model().predict(X), fit(search.best_estimator(), dense).predict(dense.X)) <
          tolerance);
  };
  check_search(each(ridge, {0.1, 10}), fw::KFold{}, closed_form_tolerance);
  check_search(each(ridge, {0.1, 10}), fw::LeaveOneOut{}, closed_form_tolerance);
  check_search(each(scaled_lasso, {0.05, 0.5}), fw::KFold{}, iterative_tolerance);
}

TEST_CASE("Sparse grids and paths equal dense ones") {
  const Problem dense = mostly_zero_problem({.rows = 45, .columns = GENERATE(9, 70)});
  const SparseColumns X = dense.X.sparseView();
  const auto check_path = [&](const auto& estimator, double tolerance) {
    const VectorXd alphas = fw::alpha_grid(estimator, dense.X, dense.y, {.count = 8, .min_ratio = 0.01});
    CHECK(entrywise_error(fw::alpha_grid(estimator, X, dense.y, {.count = 8, .min_ratio = 0.01}), alphas) < tolerance);
    const auto path = fw::regularization_path(estimator, X, dense.y, alphas);
    const auto expected = fw::regularization_path(estimator, dense.X, dense.y, alphas);
    CHECK(relative_error(path.coefficients(), expected.coefficients()) < tolerance);
    CHECK(relative_error(path.intercepts(), expected.intercepts()) < tolerance);
  };
  check_path(ridge(1), closed_form_tolerance);
  check_path(lasso(1), iterative_tolerance);
  check_path(scaled_lasso(1), iterative_tolerance);
}

TEST_CASE("A sparse matrix need not be compressed, and its bad values are found") {
  const Problem dense = mostly_zero_problem({});
  SparseColumns X(dense.X.rows(), dense.X.cols());
  X.reserve(Eigen::VectorXi::Constant(X.cols(), 100));
  for (Index j = 0; j < X.cols(); ++j) {
    for (Index i = 0; i < X.rows(); ++i) {
      if (dense.X(i, j) != 0) X.insert(i, j) = dense.X(i, j);
    }
  }
  REQUIRE(!X.isCompressed());
  CHECK(relative_error(ridge(1).fit(X, dense.y).coefficients(), fit(ridge(1), dense).coefficients()) < 1e-9);

  X.coeffRef(17, 3) = not_a_number;
  CHECK(thrown_message([&] { return ridge(1).fit(X, dense.y); }) ==
        "Ridge::fit: X(17, 3) is nan; every value must be finite");
}

TEST_CASE("A user's estimator that opts in is handed sparse rows") {
  const SparseColumns X = four_points().X.sparseView();
  CHECK(fw::cross_validate(SparseAware{}, X, vector_of({0, 0, 0, 0}), fw::KFold{.folds = 2}).mean() == 4);
}

TEST_CASE("Sparse problems with no small side meet their optimality conditions", "[large][threads]") {
  const SparseColumns X = scattered_matrix(5000, 3100, 12);
  const VectorXd y = X * Random(2).noise(X.cols(), 1) + Random(3).noise(X.rows(), 1);
  const VectorXd ones = VectorXd::Ones(X.rows());
  SECTION("OLS") { CHECK(optimality_violation(X, y, ones, {}, fw::OLS{}.fit(X, y).coefficients()) < 1e-9); }
  SECTION("Ridge") {
    CHECK(optimality_violation(X, y, ones, {.l2 = 2.0 / 5000}, ridge(2).fit(X, y).coefficients()) < 1e-9);
  }
  SECTION("Lasso with a large support") {
    const auto model = lasso(1e-3).fit(X, y);
    CHECK(model.support().size() > 1000);
    CHECK(optimality_violation(X, y, ones, {.l1 = 1e-3}, model.coefficients()) < certified_violation);
  }
}

TEST_CASE("Sparse input is never made dense, even behind a scaler", "[threads]") {
  const SparseColumns X = scattered_matrix(200'000, 100'000, 2);  // 160 GB if dense.
  const VectorXd y = X.col(5);
  const auto model = scaled_lasso(0.9 * fw::alpha_grid(scaled_lasso(1), X, y)(0)).fit(X, y);
  const fw::LinearModel in_input_units = fw::in_input_units(model);
  CHECK(in_input_units.support() == Rows{5});
  CHECK(relative_error(in_input_units.coefficients()(5), 0.1) < 1e-9);
}

TEST_CASE("Sparse ridge in wildly mixed units equals the dense fit", "[large]") {
  SparseColumns X = scattered_matrix(1100, 1200, 5);
  Random random(3);
  for (Index j = 0; j < X.cols(); ++j) X.col(j) *= std::pow(10.0, 1.7 * random.noise());
  const VectorXd y = random.noise(X.rows(), 1);
  CHECK(relative_error(ridge(0.01).fit(X, y).predict(X), ridge(0.01).fit(MatrixXd(X), y).predict(X)) < 1e-9);
}

TEST_CASE("Mapped entries may come in any order, and those of one position add up") {
  Problem problem = make_problem({.rows = 30, .columns = 6});
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<double> values;
  for (Index i = 0; i < 30; ++i) {
    problem.X(i, 2 + i % 3) = 0;
    for (const int j : {5, 1, 3, 0, 4, 1, 2}) {
      if (problem.X(i, j) == 0) continue;
      columns.push_back(j);
      values.push_back(problem.X(i, j) / (j == 1 ? 2 : 1));
    }
    starts.push_back(static_cast<int>(columns.size()));
  }
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> X(30, 6, starts.back(), starts.data(),
                                                                         columns.data(), values.data());
  const fw::LinearModel model = ridge(1).fit(X, problem.y);
  CHECK(relative_error(parameters(model), parameters(fit(ridge(1), problem))) < 1e-10);
  CHECK(relative_error(model.predict(X), model.predict(problem.X)) < 1e-12);
  const fw::ConstrainedRidge refitted{.radius = 1};
  CHECK(relative_error(fw::cross_validate(refitted, X, problem.y, fw::KFold{}).scores(),
                       refit_scores(refitted, problem, splits_of(fw::KFold{}, 30))) < 1e-8);
  columns[3] = 6;
  check_rejects([&] { return ridge(1).fit(X, problem.y); }, {"30 x 6", "column 6"});
}

}  // namespace sparse_test
