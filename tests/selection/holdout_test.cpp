#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/splits.hpp"
#include "support/test.hpp"

namespace holdout_test {

using namespace support;

static_assert(fw::Splitter<fw::Holdout>);

TEST_CASE("An unshuffled holdout tests the last rows, rounding their number up") {
  const Splits splits = splits_of(fw::Holdout{.shuffle = false}, 10);
  REQUIRE(splits.size() == 1);
  CHECK(splits[0].train == row_range(0, 7));
  CHECK(splits[0].test == row_range(7, 10));
  CHECK(splits_of(fw::Holdout{.test_fraction = 10.0 / 35, .shuffle = false}, 35)[0].test == row_range(25, 35));
}

TEST_CASE("A holdout is shuffled by default, as its seed says") {
  const fw::Split split = splits_of(fw::Holdout{}, 100)[0];
  CHECK(split.test.size() == 25);
  CHECK(partition_rows(split.train, split.test, 100));
  CHECK(!partition_rows(row_range(0, 75), split.test, 100));
  CHECK(splits_of(fw::Holdout{.seed = 0}, 100)[0].test == split.test);
  CHECK(splits_of(fw::Holdout{.seed = 1}, 100)[0].test != split.test);
}

TEST_CASE("Every row is equally likely to be held out") {
  VectorXd counts = VectorXd::Zero(8);
  for (unsigned seed = 0; seed < 4000; ++seed) {
    const Splits splits = splits_of(fw::Holdout{.seed = seed}, 8);
    for (const Index row : splits[0].test) ++counts(row);
  }
  // Each count is binomial with mean 1000 and deviation 27.
  CHECK(entrywise_error(counts, VectorXd::Constant(8, 1000)) < 5 * 27.0 / 1000);
}

TEST_CASE("A holdout needs a fraction between 0 and 1") {
  const double fraction = GENERATE(0.0, 1.0, -0.5, 25.0, not_a_number);
  check_rejects([&] { return splits_of(fw::Holdout{.test_fraction = fraction}, 10); }, {"Holdout", "test_fraction"});
}

TEST_CASE("A holdout needs a row to train on") {
  check_rejects([] { return splits_of(fw::Holdout{}, 1); }, {"Holdout"});
  check_rejects([] { return splits_of(fw::Holdout{.test_fraction = 0.99}, 10); }, {"Holdout"});
}

TEST_CASE("A fraction that gives a whole number of rows gives exactly that") {
  const VectorXd y = VectorXd::Zero(100);
  for (int percent = 1; percent < 100; ++percent) {
    CAPTURE(percent);
    const double fraction = percent / 100.0;
    const double rest = (100 - percent) / 100.0;
    CHECK(std::ssize(fw::Holdout{.test_fraction = fraction}.split(y)[0].test) == percent);
    CHECK(std::ssize(fw::Holdout{.test_fraction = 1 - rest}.split(y)[0].test) == percent);
    CHECK(std::ssize(fw::ShuffleSplit{.test_fraction = fraction, .train_fraction = rest}.split(y)[0].train) ==
          100 - percent);
  }
  CHECK(fw::Holdout{.test_fraction = 1e-20}.split(y)[0].test.size() == 1);
}

}  // namespace holdout_test
