#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace one_hot_encoder_test {

using namespace support;

using Names = std::vector<std::string>;

TEST_CASE("Levels ascend, NaN is the last, and an unseen level gives zeros") {
  const auto encoding = fw::OneHotEncoder{}.fit(column_of({7, -2, not_a_number, 7, 1e12}));
  CHECK(encoding.feature_names({"c"}) == Names{"c=-2", "c=7", "c=1000000000000", "c=(missing)"});
  MatrixXd expected(5, 4);
  expected << 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0;
  CHECK(identical(encoding.transform(column_of({7, not_a_number, 3, -2, 1e12})), expected));
}

TEST_CASE("Rare levels share a column with unseen ones, and the first can be dropped") {
  const MatrixXd codes = column_of({0, 1, 1, 2, 2, 3});
  const auto encoding = fw::OneHotEncoder{.drop_first = true, .min_count = 2}.fit(codes);
  CHECK(encoding.feature_names({"c"}) == Names{"c=2", "c=(rare)"});
  MatrixXd expected(5, 2);
  expected << 0, 1, 0, 0, 1, 0, 0, 1, 0, 1;
  CHECK(identical(encoding.transform(column_of({0, 1, 2, 9, not_a_number})), expected));

  const auto weighted = fw::OneHotEncoder{.min_count = 2}.fit(codes, fw::Weights{{2, 0.1, 0.1, 0, 0, 1}});
  CHECK(weighted.feature_names({"c"}) == Names{"c=0", "c=1", "c=(rare)"});
}

TEST_CASE("A code must be a whole number") {
  check_rejects([] { return fw::OneHotEncoder{}.fit(column_of({1, 2.5})); }, {"X(1, 0) is 2.5", "whole number"});
  check_rejects([] { return fw::OneHotEncoder{}.fit(column_of({1, infinity})); }, {"X(1, 0) is inf"});
  check_rejects([] { return fw::OneHotEncoder{}.fit(column_of({1, 2})).transform(column_of({1.5})); },
                {"1.5", "whole number"});
  check_rejects([] { return fw::OneHotEncoder{.min_count = 0}.fit(column_of({1})); }, {"min_count is 0"});
}

}  // namespace one_hot_encoder_test
