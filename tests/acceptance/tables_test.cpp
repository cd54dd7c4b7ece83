#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace tables_test {

using namespace support;

auto encoded(fw::OneHotEncoder encoder = {}, fw::MeanImputer imputer = {}) {
  return fw::ColumnTransformer{fw::On{{0, 1}, imputer}, fw::On{{3, 4}, encoder}};
}

auto smooth(const fw::SplineFeatures& splines) {
  return fw::ColumnTransformer{fw::On{{0, 1}, fw::MedianImputer{}, splines}, fw::On{{2}, fw::StandardScaler{}},
                               fw::On{{3, 4}, fw::OneHotEncoder{}}};
}

/// Compares a search and its refit with plain fits on the expanded matrix. Returns the search's method.
template <class Step, class Last, class Splitter>
fw::Method check_table(const Step& step, const std::vector<Last>& lasts, const Problem& table, const Splitter& splitter,
                       double tolerance = 1e-8) {
  std::vector<fw::Pipeline<Step, Last>> candidates;
  std::vector<OnExpanded<Step, Last>> plain;
  for (const Last& last : lasts) {
    candidates.emplace_back(step, last);
    plain.push_back({step, last});
  }
  const auto search = fw::grid_search(candidates, table.X, table.y, splitter, options_for(table));
  CAPTURE(search.method());
  check_scores_equal_refits(search.scores(), plain, table, splits_of(splitter, table.y.size()), tolerance);
  const VectorXd expected = fit(plain[static_cast<std::size_t>(search.best_index())], table).predict(table.X);
  CHECK(relative_error(search.best_model().predict(table.X), expected) < tolerance);
  CHECK(relative_error(fit(search.best_estimator(), table).predict(table.X), expected) < tolerance);
  const VectorXd row = table.X.row(5);
  CHECK(std::abs(search.best_model().predict_one(std::span(row.data(), 5)) - expected[5]) < 100 * tolerance);
  return search.method();
}

using Scaled = fw::Pipeline<fw::StandardScaler, fw::Ridge>;
const std::vector<fw::Ridge> ridges{{10}, {1e-3}, {1, false}};
const std::vector<Scaled> scaled{{{}, {10}}, {{}, {0.1}}};

TEST_CASE("Categories and gaps keep the shared pass, and equal refits on the expanded matrix", "[kernels]") {
  const Problem table = make_table({.rows = 400, .levels = GENERATE(5, 60), .weighted = GENERATE(false, true)});
  const fw::OneHotEncoder encoder = GENERATE(fw::OneHotEncoder{}, fw::OneHotEncoder{true, 4});
  CAPTURE(table.weighted(), encoder.min_count);
  CHECK(check_table(encoded(encoder), ridges, table, fw::KFold{.folds = 3}) == fw::Method::moments);
  CHECK(check_table(encoded(encoder, {.indicators = true}), scaled, table, fw::KFold{.folds = 3}) ==
        fw::Method::moments);
  check_table(encoded(encoder), ridges, table, fw::TimeSeriesSplit{.folds = 2});
}

TEST_CASE("Least squares and the lasso on a table equal refits") {
  const Problem table = make_table({.rows = 400, .levels = GENERATE(5, 60)});
  check_table(encoded(), std::vector<fw::OLS>(1), table, fw::KFold{.folds = 3});
  using ScaledLasso = fw::Pipeline<fw::StandardScaler, fw::Lasso>;
  check_table(encoded(), std::vector<ScaledLasso>{{{}, {0.1}}, {{}, {0.003}}}, table, fw::KFold{.folds = 3}, 1e-6);
}

TEST_CASE("Leave-one-out on a table keeps its formula", "[kernels]") {
  const Problem table = make_table({.rows = 50, .weighted = GENERATE(false, true)});
  const fw::OneHotEncoder encoder = GENERATE(fw::OneHotEncoder{}, fw::OneHotEncoder{true, 3});
  CAPTURE(table.weighted(), encoder.min_count);
  CHECK(check_table(encoded(encoder), ridges, table, fw::LeaveOneOut{}) == fw::Method::leverages);
  CHECK(check_table(encoded(encoder, {.indicators = true}), scaled, table, fw::LeaveOneOut{}) == fw::Method::leverages);

  Problem whole = table;
  whole.X.leftCols(2) = table.X.leftCols(2).array().isNaN().select(0, table.X.leftCols(2));
  CHECK(check_table(encoded(encoder), ridges, whole, fw::LeaveOneOut{}) == fw::Method::leverages);
  CHECK(check_table(smooth({.placement = fw::Knots::uniform}), ridges, whole, fw::LeaveOneOut{}) != fw::Method::refits);
}

TEST_CASE("Knots and medians come from each fold's rows", "[kernels]") {
  const Problem table = make_table({.rows = 300, .weighted = GENERATE(false, true)});
  const fw::SplineFeatures splines = GENERATE(fw::SplineFeatures{}, fw::SplineFeatures{.knots = 30},
                                              fw::SplineFeatures{.knots = 30, .degree = 4, .periodic = true});
  CAPTURE(table.weighted(), splines.knots, splines.degree);
  CHECK(check_table(smooth(splines), ridges, table, fw::KFold{.folds = 3}) == fw::Method::paths);
}

TEST_CASE("An outlier in a test fold does not reach a training fold's means") {
  Problem table = make_table();
  table.X(3, 0) = 1e13;
  check_table(encoded(), scaled, table, fw::KFold{.folds = 3});
}

TEST_CASE("Many columns with a few gaps equal refits", "[threads]") {
  Problem table = make_problem({.rows = 3000, .columns = 40});
  for (Index i = 0; i < table.X.size(); i += 37) table.X(i) = not_a_number;
  const fw::Pipeline pipeline{fw::MeanImputer{}, fw::StandardScaler{}, fw::Ridge{}};
  const auto result = fw::cross_validate(pipeline, table.X, table.y, fw::KFold{.folds = 3});
  CHECK(result.method() == fw::Method::moments);
  CHECK(relative_error(result.scores(), refit_scores(OnExpanded<fw::MeanImputer, Scaled>{}, table,
                                                     splits_of(fw::KFold{.folds = 3}, 3000))) < 1e-10);
}

TEST_CASE("Logistic regression on a table equals that on the expanded matrix") {
  Problem table = make_table({.rows = 600, .levels = 40, .weighted = GENERATE(false, true)});
  table.y = (table.y.array() > table.y.mean()).cast<double>();
  const fw::Pipeline last{fw::StandardScaler{}, fw::LogisticRegression{.alpha = 3, .l1_ratio = GENERATE(0.0, 1.0)}};
  const fw::Pipeline pipeline{encoded(), last};
  const auto plain = fit(OnExpanded<decltype(encoded()), decltype(last)>{encoded(), last}, table);
  CHECK(relative_error(fit(pipeline, table).predict_proba(table.X),
                       plain.last.predict_proba(plain.step.transform(table.X))) < 1e-5);

  const auto result =
      fw::cross_validate(pipeline, table.X, table.y, fw::KFold{.folds = 3}, fw::log_loss, options_for(table));
  const fw::Split split = splits_of(fw::KFold{.folds = 3}, 600).front();
  const Problem test = table.subset(split.test);
  const MatrixXd probabilities = fit(pipeline, table.subset(split.train)).predict_proba(test.X);
  CHECK(relative_error(result.scores()[0], fw::log_loss(test.y, probabilities.col(1), test.weights_or_ones())) < 1e-5);
}

TEST_CASE("A large table gives the same bits on any threads, and the same model as a sparse X", "[threads]") {
  const Problem table = make_table({.rows = 30'000, .levels = 100});
  const fw::Pipeline pipeline{encoded(), fw::Ridge{1e-3}};
  const VectorXd coefficients = pipeline.fit(table.X, table.y).final_step().coefficients();
  const VectorXd scores = fw::cross_validate(pipeline, table.X, table.y, fw::KFold{}).scores();
  const Eigen::SparseMatrix<double> sparse = encoded().fit(table.X).transform(table.X).sparseView();
  CHECK(relative_error(fw::Ridge{1e-3}.fit(sparse, table.y).coefficients(), coefficients) < 1e-9);

  const fw::ThreadLimit one{1};
  CHECK(identical(pipeline.fit(table.X, table.y).final_step().coefficients(), coefficients));
  CHECK(identical(fw::cross_validate(pipeline, table.X, table.y, fw::KFold{}).scores(), scores));
}

TEST_CASE("A category of very many levels needs no square matrix") {
  // Without an intercept, each level's coefficient is its sum over its count plus alpha.
  const Index levels = 50'000;
  const VectorXd codes =
      VectorXd::LinSpaced(2 * levels, 0, 2 * levels - 1).unaryExpr([](double i) { return std::floor(i / 2); });
  const VectorXd y = codes.array().sin();
  const auto model = fw::Pipeline{fw::OneHotEncoder{}, fw::Ridge{2, false}}.fit(codes, y);
  CHECK(relative_error(model.predict(codes), y / 2) < 1e-10);
}

TEST_CASE("Everything takes a pipeline for a table") {
  const Problem table = make_table();
  const fw::Pipeline pipeline{encoded(), fw::Pipeline{fw::StandardScaler{}, fw::Ridge{}}};
  const auto tuned = fw::Tuned{fw::AlphaCandidates{pipeline, 10}}.fit(table.X, table.y);
  CHECK(tuned.search().method() == fw::Method::moments);
  CHECK(tuned.best_model().feature_names({"a", "b", "c", "d", "e"}).back() == "c");
  const auto curve = fw::learning_curve(pipeline, table.X, table.y, fw::KFold{.folds = 3});
  CHECK(relative_error(curve.validation.mean.tail(1)[0],
                       fw::cross_validate(pipeline, table.X, table.y, fw::KFold{.folds = 3}).mean()) < 1e-9);
  const fw::Pipeline splines{fw::ColumnTransformer{fw::On{{0}, fw::MedianImputer{}, fw::SplineFeatures{}}},
                             fw::Ridge{}};
  CHECK(fw::check_estimator(splines).passed());
}

}  // namespace tables_test
