#include <cmath>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace fast_paths_test {

using namespace support;

/// Overlapping, with rows that are repeated, unordered, never used, or both trained on and tested.
ListedSplits irregular_splits() {
  ListedSplits splitter{{{.train = row_range(0, 20), .test = row_range(22, 28)},
                         {.train = row_range(10, 30), .test = row_range(25, 33)}}};
  splitter.splits.push_back({.train = row_range(5, 25), .test = {31, 2, 2, 7}});
  splitter.splits.back().train.insert(splitter.splits.back().train.end(), {6, 6, 0});
  return splitter;
}

TEST_CASE("The generic call takes the fast path") {
  const Problem tall = make_problem({.rows = 500});
  const auto method = [](const auto& candidates, const Problem& problem, const auto& splitter) {
    return fw::grid_search(candidates, problem.X, problem.y, splitter, options_for(problem)).method();
  };
  CHECK(method(only_ols(), tall, fw::KFold{}) == fw::Method::moments);
  CHECK(method(each(ridge, {1, 10}), tall, fw::KFold{}) == fw::Method::moments);
  CHECK(method(each(scaled_lasso, {1, 0.1}), tall, fw::KFold{}) == fw::Method::moments);
  CHECK(method(each_degree_and_alpha(polynomial_ridge), tall, fw::KFold{}) == fw::Method::moments);
  CHECK(method(each(ridge, {1, 10}), tall, fw::LeaveOneOut{}) == fw::Method::leverages);
  CHECK(method(each(scaled_ridge, {1, 10}), tall, fw::LeaveOneOut{}) != fw::Method::refits);

  const Problem wide = make_problem({.rows = 20, .columns = 200});
  CHECK(method(each(lasso, {1, 0.1}), wide, fw::KFold{}) == fw::Method::paths);
  CHECK(method(each(ridge, {1, 10}), wide, fw::LeaveOneOut{}) == fw::Method::leverages);
}

TEST_CASE("Searches over linear estimators equal refits, tall and wide, under every kernel", "[kernels]") {
  const Recipe recipe{.rows = 37, .columns = GENERATE(1, 11, 45), .weighted = GENERATE(false, true)};
  CAPTURE(recipe.columns, recipe.weighted);
  const Problem problem = make_problem(recipe);
  check_every_splitter_equals_refits(only_ols(), problem);
  check_every_splitter_equals_refits(each(ridge, {1, 1e-3, 300}), problem);
  check_every_splitter_equals_refits(each(scaled_ridge, {1, 1e-3, 300}), problem);
  check_every_splitter_equals_refits(each(lasso, {0.05, 10, 0.4}), problem, iterative_tolerance);
  check_every_splitter_equals_refits(each(scaled_lasso, {0.05, 10, 0.4}), problem, iterative_tolerance);
  check_search_equals_refits(each(elastic_net, {0.05, 0.4}), problem, fw::KFold{}, iterative_tolerance);
}

TEST_CASE("Searches over polynomial degrees equal refits, under every kernel", "[kernels]") {
  const Problem problem = make_problem({.rows = 41, .columns = 2, .weighted = GENERATE(false, true)});
  CAPTURE(problem.weighted());
  check_every_splitter_equals_refits(each(polynomial_ols, {3, 0, 1, 2}), problem);
  check_every_splitter_equals_refits(each_degree_and_alpha(polynomial_ridge), problem);
  check_every_splitter_equals_refits(each_degree_and_alpha(scaled_polynomial_ridge), problem);
}

TEST_CASE("Searches over many blocks of rows equal refits, under every kernel", "[kernels]") {
  const fw::KFold folds{.folds = 3, .shuffle = GENERATE(true, false)};
  CAPTURE(folds.shuffle);
  check_search_equals_refits(each(scaled_ridge, {1, 1e3}), make_problem({.rows = 5003, .columns = 29}), folds);
  check_search_equals_refits(each_degree_and_alpha(polynomial_ridge),
                             make_problem({.rows = 5003, .columns = 2, .weighted = true}), folds);
}

TEST_CASE("Leave-one-out behind a scaler equals refits on tall data with a heavy row", "[large]") {
  Problem problem = make_problem({.rows = 400, .weighted = GENERATE(false, true)});
  problem.X(7, 1) = 300;
  check_search_equals_refits(each(scaled_ridge, {0.1, 50, 1e4}), problem, fw::LeaveOneOut{});
}

TEST_CASE("Candidates that differ in more than alpha do not share a path") {
  const Problem problem = make_problem({.rows = 30, .columns = GENERATE(3, 40)});
  const std::vector<fw::Ridge> ridges{{.alpha = 1}, {.alpha = 1, .fit_intercept = false}, {.alpha = 5}, {.alpha = 1}};
  check_every_splitter_equals_refits(ridges, problem);

  const VectorXd factors = VectorXd::LinSpaced(problem.X.cols(), 0, 2);
  const std::vector<fw::ElasticNet> nets{{.alpha = 0.1},
                                         {.alpha = 0.1, .l1_ratio = 0.9},
                                         {.alpha = 0.1, .fit_intercept = false},
                                         {.alpha = 0.1, .penalty_factors = factors},
                                         {.alpha = 0.1, .positive = true}};
  check_search_equals_refits(nets, problem, fw::KFold{}, iterative_tolerance);
}

TEST_CASE("Pipelines that differ in more than degree and alpha equal refits") {
  const auto make = [](bool interaction_only, bool fit_intercept) {
    return fw::Pipeline{fw::PolynomialFeatures{.degree = 2, .interaction_only = interaction_only}, fw::StandardScaler{},
                        fw::Ridge{.fit_intercept = fit_intercept}};
  };
  const std::vector candidates{make(false, true), make(true, true), make(false, false), polynomial_ridge(3, 1)};
  check_every_splitter_equals_refits(candidates, make_problem({.rows = 40, .columns = 3}));
}

TEST_CASE("A user's irregular splits equal refits") {
  const Problem problem = make_problem({.rows = 35, .columns = GENERATE(3, 40), .weighted = GENERATE(false, true)});
  check_search_equals_refits(each(ridge, {0.1, 10}), problem, irregular_splits());
  check_search_equals_refits(each(scaled_lasso, {0.05, 0.5}), problem, irregular_splits(), iterative_tolerance);
}

TEST_CASE("Test sets that partition the rows do not imply training on all the rest") {
  ListedSplits gapped{splits_of(fw::LeaveOneOut{}, 20)};
  for (fw::Split& split : gapped.splits) std::erase(split.train, split.test[0] + 1);
  check_search_equals_refits(each(ridge, {0.1, 10}), make_problem({.rows = 20}), gapped);
}

TEST_CASE("Ill-conditioned searches equal refits without falling back to them") {
  // Cross-products alone would keep five digits here.
  Problem problem = make_problem({.rows = 120, .weighted = GENERATE(false, true)});
  problem.X.col(4) = problem.X.col(0) + 1e-5 * problem.X.col(4);
  const auto candidates = each(ridge, {0, 1e-9, 1});
  CHECK(check_search_equals_refits(candidates, problem, fw::KFold{}) != fw::Method::refits);
  CHECK(check_search_equals_refits(candidates, problem, fw::LeaveOneOut{}) != fw::Method::refits);
  CHECK(check_search_equals_refits(each(scaled_ridge, {1e-9, 1}), problem, fw::KFold{}) != fw::Method::refits);
}

TEST_CASE("Other metrics equal refits") {
  const Problem problem = make_problem({.rows = 43, .columns = GENERATE(5, 50), .weighted = GENERATE(false, true)});
  const auto candidates = each(ridge, {1e3, 0.5});
  const Splits splits = splits_of(fw::KFold{}, 43);
  const auto search = [&](const auto& splitter, const auto& metric) {
    return fw::grid_search(candidates, problem.X, problem.y, splitter, metric, options_for(problem));
  };
  const VectorXd squared_errors = refit_scores(candidates[1], problem, splits);

  SECTION("absolute error") {
    const Loss absolute = [](double residual) { return std::abs(residual); };
    check_scores_equal_refits(search(fw::KFold{}, fw::mean_absolute_error).scores(), candidates, problem, splits,
                              closed_form_tolerance, absolute);
    check_scores_equal_refits(search(fw::LeaveOneOut{}, fw::mean_absolute_error).scores(), candidates, problem,
                              splits_of(fw::LeaveOneOut{}, 43), closed_form_tolerance, absolute);
  }
  SECTION("root mean squared error") {
    const MatrixXd scores = search(fw::KFold{}, fw::root_mean_squared_error).scores();
    CHECK(score_error(scores.row(1).transpose(), squared_errors.cwiseSqrt()) < closed_form_tolerance);
  }
  SECTION("R squared, about each test fold's own mean") {
    Splits on_test_rows = splits;
    for (fw::Split& split : on_test_rows) split.train = split.test;
    const VectorXd variances = refit_scores(polynomial_ols(0), problem, on_test_rows);
    const auto result = search(fw::KFold{}, fw::r2_score);
    const VectorXd unexplained = 1 - result.scores().row(1).transpose().array();
    CHECK(score_error(unexplained, squared_errors.cwiseQuotient(variances)) < closed_form_tolerance);
    CHECK(result.best_score() == result.mean_scores().maxCoeff());
  }
  SECTION("pooled") {
    double total = 0;
    Index fold = 0;
    for (const fw::Split& split : splits) {
      total += squared_errors(fold++) * problem.subset(split.test).weights_or_ones().sum();
    }
    const MatrixXd scores = search(fw::KFold{}, fw::pooled(fw::root_mean_squared_error)).scores();
    REQUIRE(scores.cols() == 1);
    CHECK(relative_error(scores(1, 0), std::sqrt(total / problem.weights_or_ones().sum())) < closed_form_tolerance);
  }
}

TEST_CASE("Searches on row-major floats equal refits on the same values as doubles") {
  const Problem original = make_problem({.rows = 40, .columns = GENERATE(5, 50)});
  const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> X = original.X.cast<float>();
  const Eigen::VectorXf y = original.y.cast<float>();
  const auto candidates = each(ridge, {0.1, 10});
  // Predictions may be rounded to float, at 6e-8 of a target that is some ten times its residual.
  check_scores_equal_refits(fw::grid_search(candidates, X, y, fw::KFold{}).scores(), candidates,
                            {X.cast<double>(), y.cast<double>()}, splits_of(fw::KFold{}, 40), 1e-6);
}

}  // namespace fast_paths_test
