#include <foldwise/foldwise.hpp>
#include <iterator>
#include <string>

#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/splits.hpp"
#include "support/test.hpp"

namespace k_fold_test {

using namespace support;

static_assert(fw::Splitter<fw::KFold>);
static_assert(!fw::Splitter<fw::Ridge>);

TEST_CASE("Unshuffled folds are consecutive, the larger first") {
  const Splits splits = splits_of(fw::KFold{.folds = 3, .shuffle = false}, 8);
  REQUIRE(splits.size() == 3);
  CHECK(splits[0].test == Rows{0, 1, 2});
  CHECK(splits[1].test == Rows{3, 4, 5});
  CHECK(splits[2].test == Rows{6, 7});
  CHECK(splits[1].train == Rows{0, 1, 2, 6, 7});
}

TEST_CASE("Folds differ in size by at most one and test each row once") {
  const int folds = GENERATE(2, 10, 19);
  const Splits splits = splits_of(fw::KFold{.folds = folds, .shuffle = GENERATE(false, true)}, 19);
  REQUIRE(std::ssize(splits) == folds);
  Rows tested;
  for (const fw::Split& split : splits) {
    CHECK(partition_rows(split.train, split.test, 19));
    CHECK(std::ssize(split.test) >= 19 / folds);
    CHECK(std::ssize(split.test) <= 19 / folds + 1);
    tested.insert(tested.end(), split.test.begin(), split.test.end());
  }
  CHECK(partition_rows(tested, {}, 19));
}

TEST_CASE("There are five shuffled folds by default, as the seed says") {
  const Splits splits = splits_of(fw::KFold{}, 100);
  REQUIRE(splits.size() == 5);
  CHECK(!partition_rows(splits[0].test, row_range(20, 100), 100));
  CHECK(splits_of(fw::KFold{.seed = 0}, 100)[0].test == splits[0].test);
  CHECK(splits_of(fw::KFold{.seed = 1}, 100)[0].test != splits[0].test);
}

TEST_CASE("KFold needs at least two folds and a row for each") {
  const int folds = GENERATE(-1, 0, 1, 11);
  check_rejects([&] { return splits_of(fw::KFold{.folds = folds}, 10); }, {"KFold", "folds", std::to_string(folds)});
}

}  // namespace k_fold_test
