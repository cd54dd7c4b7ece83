#include <foldwise/foldwise.hpp>
#include <set>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/splits.hpp"
#include "support/test.hpp"

namespace resampling_test {

using namespace support;

TEST_CASE("RepeatedKFold tests each row once per repeat, and differently each time") {
  const Splits splits = splits_of(fw::RepeatedKFold{.folds = 3, .repeats = 4, .seed = 5}, 20);
  REQUIRE(splits.size() == 12);
  std::set<Rows> distinct;
  for (std::size_t repeat = 0; repeat < 4; ++repeat) {
    Rows tested;
    for (const fw::Split& split : std::span(splits).subspan(3 * repeat, 3)) {
      CHECK(partition_rows(split.train, split.test, 20));
      tested.insert(tested.end(), split.test.begin(), split.test.end());
      distinct.insert(split.test);
    }
    CHECK(partition_rows(tested, {}, 20));
  }
  CHECK(distinct.size() == 12);
  CHECK(splits[0] == splits_of(fw::KFold{.folds = 3, .seed = 5}, 20)[0]);
}

TEST_CASE("ShuffleSplit rounds the test rows up and the training rows down") {
  const Splits splits = splits_of(fw::ShuffleSplit{.splits = 3, .test_fraction = 0.21, .train_fraction = 0.59}, 20);
  REQUIRE(splits.size() == 3);
  CHECK(splits[0] != splits[1]);
  std::set<Index> used(splits[2].train.begin(), splits[2].train.end());
  used.insert(splits[2].test.begin(), splits[2].test.end());
  CHECK(std::tuple(splits[2].train.size(), splits[2].test.size(), used.size()) == std::tuple(11U, 5U, 16U));
  const fw::Split whole = splits_of(fw::ShuffleSplit{}, 20)[9];
  CHECK(partition_rows(whole.train, whole.test, 20));
  check_rejects([] { return splits_of(fw::ShuffleSplit{.test_fraction = 0.5, .train_fraction = 0.6}, 20); },
                {"12 training", "10 test"});
}

TEST_CASE("LeavePOut goes through every set in order, and refuses an astronomic count") {
  std::vector<Rows> tested;
  for (const fw::Split& split : splits_of(fw::LeavePOut{.p = 2}, 4)) tested.push_back(split.test);
  CHECK(tested == std::vector<Rows>{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}});
  const fw::SplitSequence many = fw::LeavePOut{.p = 5}.split(VectorXd(52));
  REQUIRE(many.size() == 2'598'960);
  CHECK(many[many.size() - 1].test == row_range(47, 52));
  check_rejects([] { return fw::LeavePOut{.p = 500}.split(VectorXd(100'000)); }, {"LeavePOut", "splits", "10000000"});
  check_rejects([] { return fw::LeavePOut{.p = 4}.split(VectorXd(4)); }, {"p is 4"});
}

TEST_CASE("Searches on overlapping splits equal refits") {
  const Problem problem = make_problem({.rows = 18, .columns = 3, .weighted = GENERATE(false, true)});
  const std::vector candidates{ridge(0.1), ridge(10)};
  CHECK(check_search_equals_refits(candidates, problem, fw::RepeatedKFold{.folds = 3, .repeats = 3}) ==
        fw::Method::moments);
  check_search_equals_refits(candidates, problem, fw::ShuffleSplit{.test_fraction = 0.2, .train_fraction = 0.5});
  check_search_equals_refits(candidates, problem, fw::LeavePOut{});
}

}  // namespace resampling_test
