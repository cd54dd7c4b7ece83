#include <foldwise/foldwise.hpp>
#include <ranges>

#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace leave_one_out_test {

using namespace support;

static_assert(fw::Splitter<fw::LeaveOneOut>);

TEST_CASE("LeaveOneOut tests each row in turn") {
  const Splits splits = splits_of(fw::LeaveOneOut{}, 3);
  REQUIRE(splits.size() == 3);
  CHECK(splits[0].test == Rows{0});
  CHECK(splits[0].train == Rows{1, 2});
  CHECK(splits[1].test == Rows{1});
  CHECK(splits[1].train == Rows{0, 2});
  CHECK(splits[2].test == Rows{2});
  CHECK(splits[2].train == Rows{0, 1});
}

TEST_CASE("LeaveOneOut makes its splits lazily") {
  const VectorXd y = VectorXd::Zero(1'000'000);  // All of the splits would take 8 TB.
  auto splits = fw::LeaveOneOut{}.split(y);
  const fw::Split first = *std::ranges::begin(splits);
  CHECK(std::ranges::ssize(splits) == y.size());
  CHECK(first.train.size() == 999'999);
}

TEST_CASE("LeaveOneOut needs two rows") {
  check_rejects([] { return splits_of(fw::LeaveOneOut{}, 1); }, {"LeaveOneOut"});
}

}  // namespace leave_one_out_test
