#include <cmath>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace cross_validate_test {

using namespace support;

static_assert(fw::Estimator<ShrunkenMean>);
static_assert(fw::Splitter<ListedSplits>);
static_assert(!fw::Estimator<MaxAbsScaler>);

constexpr fw::KFold halves{.folds = 2, .shuffle = false};

/// Inherits every opt-in of Ridge, but fits another model.
struct DoubledRidge : fw::Ridge {
  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) const {
    return fw::Ridge::fit(X, VectorXd(2 * y));
  }
};

/// Holds a value for each row, and predicts their mean over the rows that it is fitted on.
struct RowValues {
  VectorXd values;
  [[nodiscard]] RowValues for_rows(const Rows& rows) const { return {values(rows)}; }
  [[nodiscard]] ConstantModel fit(const MatrixXd& /*X*/, const VectorXd& /*y*/) const { return {values.mean()}; }
};

TEST_CASE("cross_validate gives each fold's score, their mean and its standard error") {
  // The lines through each half are 3x - 7 and 2x - 1, which miss the other half by (5, 4) and (3, 2).
  const Problem line = four_points();
  const auto result = fw::cross_validate(fw::OLS{}, line.X, line.y, halves);
  CHECK(relative_error(result.scores(), vector_of({20.5, 6.5})) < 1e-12);
  CHECK(relative_error(result.mean(), 13.5) < 1e-12);
  CHECK(relative_error(result.standard_error(), 7) < 1e-12);
}

TEST_CASE("A standard error needs two folds") {
  const Problem line = four_points();
  const auto result =
      fw::cross_validate(fw::OLS{}, line.X, line.y, fw::Holdout{.test_fraction = 0.5, .shuffle = false});
  CHECK(relative_error(result.mean(), 6.5) < 1e-12);
  check_rejects([&] { return result.standard_error(); }, {"standard_error", "fold"});
}

TEST_CASE("cross_validate keeps each fold's model on request") {
  const Problem problem = make_problem();
  const auto result = fw::cross_validate(scaled_ridge(2), problem.X, problem.y, fw::KFold{}, {.keep_models = true});
  const Splits splits = splits_of(fw::KFold{}, 60);
  REQUIRE(result.models().size() == splits.size());
  for (std::size_t fold = 0; fold < splits.size(); ++fold) {
    const auto refitted = fit(scaled_ridge(2), problem.subset(splits[fold].train));
    CHECK(relative_error(result.models()[fold].predict(problem.X), refitted.predict(problem.X)) < 1e-9);
  }
}

TEST_CASE("cross_validate takes a user's estimator, splitter and metric") {
  const Problem line = four_points();
  const ListedSplits splitter{{{.train = {0, 1}, .test = {2, 3}}, {.train = {1, 2, 3, 3}, .test = {0}}}};
  const auto worst_error = [](const VectorXd& y, const VectorXd& predictions) {
    return (y - predictions).cwiseAbs().maxCoeff();
  };
  CHECK(identical(fw::cross_validate(ShrunkenMean{}, line.X, line.y, splitter, worst_error).scores(),
                  vector_of({3, 2.75})));
}

TEST_CASE("An estimator that holds per-row data is narrowed to the training rows") {
  const Problem line = four_points();
  const auto result = fw::cross_validate(RowValues{line.y}, line.X, line.y, halves);
  CHECK(identical(result.scores(), vector_of({3.25, 4.5})));
}

TEST_CASE("The fit of a struct derived from Ridge is never bypassed") {
  const Problem problem = make_problem();
  const std::vector<DoubledRidge> candidates{{ridge(1)}, {ridge(10)}};
  CHECK(check_search_equals_refits(candidates, problem, fw::KFold{}) == fw::Method::refits);
  CHECK(check_search_equals_refits(candidates, problem, fw::LeaveOneOut{}) == fw::Method::refits);

  const fw::Pipeline scaled{fw::StandardScaler{}, candidates[0]};
  const auto doubled = fit(scaled_ridge(1), {problem.X, 2 * problem.y});
  CHECK(relative_error(scaled.fit(problem.X, problem.y).predict(problem.X), doubled.predict(problem.X)) < 1e-12);
}

TEST_CASE("Weights reach the fit, the score and the average over folds") {
  const MatrixXd X = four_points().X;
  const auto result =
      fw::cross_validate(polynomial_ols(0), X, vector_of({0, 2, 0, 4}), halves, {.weights = {1, 1, 1, 9}});
  CHECK(relative_error(result.scores(), vector_of({7.76, 8.2})) < 1e-13);
  CHECK(relative_error(result.mean(), (1 * 7.76 + 5 * 8.2) / 6) < 1e-13);
}

TEST_CASE("A fold whose test rows weigh nothing does not count") {
  const MatrixXd X = column_of({1, 2, 3, 4, 1e6});
  const VectorXd y = vector_of({1, 3, 2, 5, -1e6});
  const auto result = fw::cross_validate(fw::OLS{}, X, y, fw::LeaveOneOut{}, {.weights = {1, 1, 1, 1, 0}});
  const auto plain = fw::cross_validate(fw::OLS{}, four_points().X, four_points().y, fw::LeaveOneOut{});
  CHECK(std::isnan(result.scores()(4)));
  CHECK(relative_error(result.mean(), plain.mean()) < 1e-12);
  CHECK(relative_error(result.standard_error(), plain.standard_error()) < 1e-12);
}

TEST_CASE("An estimator or metric that cannot take weights is an error") {
  const Problem problem = make_problem({.weighted = true});
  const auto unweighted = [](const VectorXd& y, const VectorXd& predictions) { return (y - predictions).norm(); };
  check_rejects([&] { return fw::cross_validate(ShrunkenMean{}, problem.X, problem.y, halves, options_for(problem)); },
                {"cross_validate: ", "weights"});
  check_rejects(
      [&] { return fw::cross_validate(ridge(1), problem.X, problem.y, halves, unweighted, options_for(problem)); },
      {"cross_validate: ", "weights", "metric"});
}

TEST_CASE("R squared and RMSE refuse one-row folds, and can be pooled instead") {
  const Problem line = four_points();
  const auto leave_one_out = [&](const auto& metric) {
    return fw::cross_validate(fw::OLS{}, line.X, line.y, fw::LeaveOneOut{}, metric);
  };
  check_rejects([&] { return leave_one_out(fw::r2_score); }, {"pooled"});
  check_rejects([&] { return leave_one_out(fw::root_mean_squared_error); }, {"pooled"});
  CHECK(leave_one_out(fw::pooled(fw::r2_score)).scores().size() == 1);
  CHECK(rounds_to(leave_one_out(fw::pooled(fw::r2_score)).mean(), -0.013282, 6));
  CHECK(rounds_to(leave_one_out(fw::pooled(fw::root_mean_squared_error)).mean(), 1.488809, 6));
}

TEST_CASE("Cross-validation averages over several targets") {
  const Problem problem = make_problem();
  const Problem other{problem.X, Random(2).noise(60, 1)};
  MatrixXd targets(60, 2);
  targets << problem.y, other.y;
  const auto check_with = [&](const auto& splitter) {
    const Splits splits = splits_of(splitter, 60);
    const VectorXd expected = (refit_scores(ridge(2), problem, splits) + refit_scores(ridge(2), other, splits)) / 2;
    CHECK(score_error(fw::cross_validate(ridge(2), problem.X, targets, splitter).scores(), expected) < 1e-9);
  };
  check_with(fw::KFold{});
  check_with(fw::LeaveOneOut{});
}

TEST_CASE("cross_validate rejects a user's impossible splits") {
  const Problem line = four_points();
  const auto message_for = [&](const Splits& splits) {
    return thrown_message([&] { return fw::cross_validate(ridge(1), line.X, line.y, ListedSplits{splits}); });
  };
  check_mentions(message_for({}), {"cross_validate: ", "split"});
  check_mentions(message_for({{.train = {0, 1}, .test = {17}}}), {"cross_validate: ", "17"});
  check_mentions(message_for({{.train = {0, -1}, .test = {2}}}), {"cross_validate: ", "-1"});
  check_mentions(message_for({{.train = {}, .test = {2}}}), {"cross_validate: ", "train"});
  check_mentions(message_for({{.train = {0, 1}, .test = {}}}), {"cross_validate: ", "test"});
}

}  // namespace cross_validate_test
