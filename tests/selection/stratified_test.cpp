#include <algorithm>
#include <foldwise/foldwise.hpp>
#include <iterator>
#include <string>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/splits.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace stratified_test {

using namespace support;

static_assert(fw::Splitter<fw::StratifiedKFold>);
static_assert(fw::Splitter<fw::StratifiedHoldout>);

/// 13 rows of class 7, 6 of class -2 and 10 of class 3, in no order.
VectorXd mixed_labels() { return fixture_table("stratified_folds.csv").where("folds", "2").column("label"); }

Index count_of(double label, const VectorXd& y) { return std::count(y.begin(), y.end(), label); }

bool is_even_share(Index share, Index total, Index parts) {
  return share == total / parts || share == (total + parts - 1) / parts;
}

TEST_CASE("Unshuffled stratified folds are scikit-learn's") {
  const int folds = GENERATE(2, 4, 5);
  const Table table = fixture_table("stratified_folds.csv").where("folds", std::to_string(folds));
  VectorXd fold_of_row = VectorXd::Constant(table.rows(), -1);
  double fold = 0;
  for (const fw::Split& split :
       splits_for(fw::StratifiedKFold{.folds = folds, .shuffle = false}, table.column("label"))) {
    fold_of_row(split.test).setConstant(fold++);
  }
  CHECK(identical(fold_of_row, table.column("fold")));
}

TEST_CASE("Stratified folds share out the rows, and each class, evenly") {
  const VectorXd y = mixed_labels();
  const int folds = GENERATE(2, 5, 8);
  const Splits splits = splits_for(fw::StratifiedKFold{.folds = folds, .shuffle = GENERATE(false, true)}, y);
  REQUIRE(std::ssize(splits) == folds);
  Rows tested;
  for (const fw::Split& split : splits) {
    CHECK(partition_rows(split.train, split.test, y.size()));
    CHECK(is_even_share(std::ssize(split.test), y.size(), folds));
    for (const double label : {-2.0, 3.0, 7.0}) {
      CHECK(is_even_share(count_of(label, y(split.test)), count_of(label, y), folds));
    }
    tested.insert(tested.end(), split.test.begin(), split.test.end());
  }
  CHECK(partition_rows(tested, {}, y.size()));
}

TEMPLATE_TEST_CASE("Stratified splits are shuffled by default, as the seed says", "", fw::StratifiedKFold,
                   fw::StratifiedHoldout) {
  const auto first_test = [](const TestType& splitter) { return splits_for(splitter, mixed_labels())[0].test; };
  CHECK(first_test({}) == first_test({.seed = 0}));
  CHECK(first_test({}) != first_test({.seed = 1}));
  CHECK(first_test({}) != first_test({.shuffle = false}));
}

TEST_CASE("Classes with fewer rows than folds still fill every fold") {
  const VectorXd y = vector_of({0, 0, 1, 1, 2, 2});
  const Splits splits = splits_for(fw::StratifiedKFold{.folds = 3, .shuffle = GENERATE(false, true)}, y);
  REQUIRE(splits.size() == 3);
  for (const fw::Split& split : splits) {
    REQUIRE(split.test.size() == 2);
    CHECK(y(split.test[0]) != y(split.test[1]));
  }
}

TEST_CASE("A stratified holdout shares its rows among the classes by largest remainder") {
  // A quarter of 29 rows rounds up to 8, of which the classes' shares are 1.66, 2.76 and 3.59.
  const VectorXd y = mixed_labels();
  const Splits splits = splits_for(fw::StratifiedHoldout{.shuffle = GENERATE(false, true)}, y);
  REQUIRE(splits.size() == 1);
  CHECK(partition_rows(splits[0].train, splits[0].test, y.size()));
  CHECK(count_of(-2, y(splits[0].test)) == 2);
  CHECK(count_of(3, y(splits[0].test)) == 3);
  CHECK(count_of(7, y(splits[0].test)) == 3);
}

TEST_CASE("Unshuffled, each class's last rows are tested, and a tie goes to the lower label") {
  const VectorXd y = vector_of({5, 5, 5, 2, 2, 5, 2, 2});
  const fw::StratifiedHoldout three_rows{.test_fraction = 0.375, .shuffle = false};
  CHECK(splits_for(three_rows, y)[0].test == Rows{5, 6, 7});

  const MatrixXd X = column_of({0, 1, 2, 3, 4, 5, 6, 7});
  const auto [X_train, X_test, y_train, y_test] = fw::train_test_split(X, y, fw::StratifiedHoldout{.shuffle = false});
  CHECK(identical(X_train, column_of({0, 1, 2, 3, 4, 6})));
  CHECK(identical(y_train, vector_of({5, 5, 5, 2, 2, 2})));
  CHECK(identical(X_test, column_of({5, 7})));
  CHECK(identical(y_test, vector_of({5, 2})));
}

TEST_CASE("Stratified splitters name bad settings and labels") {
  VectorXd y = mixed_labels();
  for (const int folds : {1, 30}) {
    check_rejects([&] { return splits_for(fw::StratifiedKFold{.folds = folds}, y); },
                  {"StratifiedKFold", "folds", std::to_string(folds)});
  }
  check_rejects([&] { return splits_for(fw::StratifiedHoldout{.test_fraction = 1.5}, y); },
                {"StratifiedHoldout", "test_fraction is 1.5"});
  y(4) = 2.5;
  check_rejects([&] { return splits_for(fw::StratifiedKFold{}, y); }, {"StratifiedKFold", "y(4) is 2.5"});
  check_rejects([&] { return splits_for(fw::StratifiedHoldout{}, y); }, {"StratifiedHoldout", "y(4) is 2.5"});
}

TEST_CASE("A class of one row is tested once by StratifiedKFold, and trained on by StratifiedHoldout") {
  const VectorXd y = vector_of({0, 0, 0, 1, 1, 1, 1, 2});
  const fw::Partition folds = fw::StratifiedKFold{.folds = 2}.split(y);
  CHECK(folds[0].test.size() == 4);
  CHECK(partition_rows(folds[0].test, folds[1].test, 8));
  CHECK(fw::StratifiedHoldout{.test_fraction = 0.5}.split(y)[0].train.back() == 7);
}

}  // namespace stratified_test
