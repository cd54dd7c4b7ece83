#include <foldwise/detail/base/random.hpp>
#include <vector>

#include "support/test.hpp"

namespace random_test {

TEST_CASE("The generator gives the SplitMix64 sequence") {
  fw::detail::Random random(1234567);
  CHECK(random.next() == 6457827717110365317U);
  CHECK(random.next() == 3203168211198807973U);
}

TEST_CASE("A seed gives the same folds on every platform") {
  // From a Fisher-Yates shuffle on SplitMix64 in Python's integers.
  const std::vector<fw::Index> expected{2, 0, 1, 2, 0, 1, 0, 0, 1, 2};
  CHECK(fw::KFold{.folds = 3, .seed = 7}.split(Eigen::VectorXd::Zero(10)).fold_of_row() == expected);
}

}  // namespace random_test
