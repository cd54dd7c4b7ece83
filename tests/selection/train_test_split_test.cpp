#include <cmath>
#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/splits.hpp"
#include "support/test.hpp"

namespace train_test_split_test {

using namespace support;

/// Each target is its row's number.
Problem numbered_rows(Index rows) {
  return {Random(1).noise(rows, 2), VectorXd::LinSpaced(rows, 0, static_cast<double>(rows - 1))};
}

Rows row_numbers(const VectorXd& y) {
  Rows rows;
  for (const double number : y) rows.push_back(std::lround(number));
  return rows;
}

TEST_CASE("train_test_split copies the rows that the holdout names") {
  const Problem problem = numbered_rows(20);
  const fw::Holdout holdout{.test_fraction = 0.4, .seed = 3};
  const fw::Split split = splits_of(holdout, 20)[0];
  const auto [X_train, X_test, y_train, y_test] = fw::train_test_split(problem.X, problem.y, holdout);
  CHECK(identical(X_train, problem.subset(split.train).X));
  CHECK(identical(X_test, problem.subset(split.test).X));
  CHECK(row_numbers(y_train) == split.train);
  CHECK(row_numbers(y_test) == split.test);
}

TEST_CASE("train_validation_test_split makes three disjoint parts, as fractions of all rows") {
  const Problem problem = numbered_rows(40);
  const bool shuffle = GENERATE(true, false);
  const auto [X_train, X_validation, X_test, y_train, y_validation, y_test] = fw::train_validation_test_split(
      problem.X, problem.y, {.validation_fraction = 0.25, .test_fraction = 0.125, .shuffle = shuffle});
  REQUIRE(y_train.size() == 25);
  REQUIRE(y_validation.size() == 10);
  REQUIRE(y_test.size() == 5);
  CHECK(identical(X_train, problem.subset(row_numbers(y_train)).X));
  CHECK(identical(X_validation, problem.subset(row_numbers(y_validation)).X));
  CHECK(identical(X_test, problem.subset(row_numbers(y_test)).X));

  VectorXd joined(40);
  joined << y_train, y_validation, y_test;
  CHECK(partition_rows(row_numbers(joined), {}, 40));
  CHECK(identical(joined, problem.y) == !shuffle);
}

TEST_CASE("Splitting rejects mismatched rows, and fractions that leave nothing to train on") {
  const Problem problem = numbered_rows(20);
  check_rejects([&] { return fw::train_test_split(problem.X, vector_of({1, 2, 3})); },
                {"train_test_split: ", "20", "3"});
  check_rejects(
      [&] {
        return fw::train_validation_test_split(problem.X, problem.y,
                                               {.validation_fraction = 0.5, .test_fraction = 0.5});
      },
      {"train_validation_test_split: ", "fraction"});
}

}  // namespace train_test_split_test
