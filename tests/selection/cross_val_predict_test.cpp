#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace cross_val_predict_test {

using namespace support;

template <class Estimator, class Splitter>
void check_predictions_equal_refits(const Estimator& estimator, const Problem& problem, const Splitter& splitter) {
  VectorXd expected(problem.y.size());
  for (const fw::Split& split : splits_of(splitter, problem.y.size())) {
    expected(split.test) = fit(estimator, problem.subset(split.train)).predict(problem.subset(split.test).X);
  }
  const auto actual = fw::cross_val_predict(estimator, problem.X, problem.y, splitter, options_for(problem));
  CHECK(relative_error(actual, expected) < closed_form_tolerance);
}

TEST_CASE("cross_val_predict predicts each row by the model that did not see it") {
  const Problem line = four_points();
  const auto predictions = fw::cross_val_predict(ShrunkenMean{}, line.X, line.y, fw::LeaveOneOut{});
  CHECK(relative_error(predictions, vector_of({10, 8, 9, 6}) / 3) < 1e-15);
}

TEST_CASE("cross_val_predict equals refits, in the caller's order of rows") {
  Problem problem = make_problem({.rows = 30, .columns = GENERATE(4, 40), .weighted = GENERATE(false, true)});
  if (problem.weighted()) problem.weights(3) = 0;  // Such a row is still predicted.
  check_predictions_equal_refits(ridge(2), problem, fw::KFold{});
  check_predictions_equal_refits(ridge(2), problem, fw::LeaveOneOut{});
  check_predictions_equal_refits(scaled_lasso(0.1), problem, fw::KFold{});
}

TEST_CASE("cross_val_predict refuses to test a row twice") {
  const Problem line = four_points();
  const auto message_for = [&](const Splits& splits) {
    return thrown_message([&] { return fw::cross_val_predict(ridge(1), line.X, line.y, ListedSplits{splits}); });
  };
  const fw::Split second_half{.train = {0, 1}, .test = {2, 3}};

  check_mentions(message_for({second_half, {.train = {3}, .test = {0, 1, 2}}}), {"cross_val_predict: ", "row"});
}

TEST_CASE("cross_val_predict gives the rows that a time series tests, and says which") {
  const Problem line = four_points();
  const auto predictions = fw::cross_val_predict(ShrunkenMean{}, line.X, line.y, fw::TimeSeriesSplit{.folds = 2});
  CHECK(predictions.tested_rows() == Rows{2, 3});
  CHECK(identical(predictions, vector_of({2, 2})));  // The means of (1, 3) and of (1, 3, 2).
}

}  // namespace cross_val_predict_test
