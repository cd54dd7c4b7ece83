#include <cmath>
#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace metrics_test {

using namespace support;

static_assert(fw::Metric<decltype(fw::mean_squared_error)>);
static_assert(!fw::Metric<fw::KFold>);

/// The residuals are (-1, 0, 2, 1).
struct Outcome {
  VectorXd y = vector_of({1, 3, 2, 5});
  VectorXd predictions = vector_of({2, 3, 0, 4});
};

TEST_CASE_METHOD(Outcome, "Metrics report their natural values") {
  CHECK(relative_error(fw::mean_squared_error(y, predictions), 1.5) < 1e-15);
  CHECK(relative_error(fw::root_mean_squared_error(y, predictions), std::sqrt(1.5)) < 1e-15);
  CHECK(relative_error(fw::mean_absolute_error(y, predictions), 1) < 1e-15);
  CHECK(relative_error(fw::r2_score(y, predictions), 1 - 6 / 8.75) < 1e-15);
}

TEST_CASE_METHOD(Outcome, "Metrics treat weights as repeated rows") {
  const VectorXd weights = vector_of({3, 1, 0, 2});  // The mean is 8 / 3, and the total sum of squares 58 / 3.
  CHECK(relative_error(fw::mean_squared_error(y, predictions, weights), 5.0 / 6) < 1e-15);
  CHECK(relative_error(fw::root_mean_squared_error(y, predictions, weights), std::sqrt(5.0 / 6)) < 1e-15);
  CHECK(relative_error(fw::mean_absolute_error(y, predictions, weights), 5.0 / 6) < 1e-15);
  CHECK(relative_error(fw::r2_score(y, predictions, weights), 1 - 15.0 / 58) < 1e-15);
}

TEST_CASE_METHOD(Outcome, "R squared survives an offset") {
  y.array() += 1.7e9;
  predictions.array() += 1.7e9;
  CHECK(relative_error(fw::r2_score(y, predictions), 1 - 6 / 8.75) < 1e-14);
}

TEST_CASE_METHOD(Outcome, "Metrics average over several targets") {
  MatrixXd targets(4, 2);
  MatrixXd one_perfect(4, 2);
  targets << y, 10 * y;
  one_perfect << predictions, 10 * y;
  CHECK(relative_error(fw::mean_squared_error(targets, one_perfect), 1.5 / 2) < 1e-15);
  CHECK(relative_error(fw::root_mean_squared_error(targets, one_perfect), std::sqrt(1.5) / 2) < 1e-15);
  CHECK(relative_error(fw::r2_score(targets, one_perfect), 1 - 3 / 8.75) < 1e-15);
}

TEST_CASE_METHOD(Outcome, "Metrics reject bad input") {
  check_rejects([&] { return fw::mean_squared_error(y, vector_of({1, 2, 3})); }, {"mean_squared_error: ", "4", "3"});
  check_rejects([&] { return fw::mean_absolute_error(VectorXd(), VectorXd()); }, {"mean_absolute_error: "});
  check_rejects([&] { return fw::r2_score(y, predictions, vector_of({1, 1, -1, 1})); }, {"r2_score: weights(2) is -1"});
  y(1) = not_a_number;
  check_rejects([&] { return fw::mean_squared_error(y, predictions); }, {"mean_squared_error: y(1) is nan"});
}

}  // namespace metrics_test
