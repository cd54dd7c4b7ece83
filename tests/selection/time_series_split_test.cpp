#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace time_series_split_test {

using namespace support;

TEST_CASE("TimeSeriesSplit ends at the newest row, with a window and a gap") {
  CHECK(splits_of(fw::TimeSeriesSplit{.folds = 2, .window = 4, .gap = 1, .test_size = 2}, 10) ==
        Splits{{row_range(1, 5), {6, 7}}, {row_range(3, 7), {8, 9}}});
}

TEST_CASE("TimeSeriesSplit expands by default, with the spare rows in the first training set") {
  const Splits splits = splits_of(fw::TimeSeriesSplit{}, 15);
  REQUIRE(splits.size() == 5);
  CHECK(splits.front() == fw::Split{row_range(0, 5), {5, 6}});
  CHECK(splits.back() == fw::Split{row_range(0, 13), {13, 14}});
  check_rejects([] { return splits_of(fw::TimeSeriesSplit{}, 5); }, {"5 folds", "5 rows"});
  check_rejects([] { return splits_of(fw::TimeSeriesSplit{.gap = -1}, 50); }, {"gap is -1"});
}

TEST_CASE("Time-series searches run from moments, and equal refits") {
  const Problem problem = make_problem({.rows = 90, .weighted = GENERATE(false, true)});
  const fw::TimeSeriesSplit splitter = GENERATE(fw::TimeSeriesSplit{}, fw::TimeSeriesSplit{.window = 20, .gap = 3});
  CHECK(check_search_equals_refits(std::vector{ridge(0.1), ridge(10)}, problem, splitter) == fw::Method::moments);
  check_search_equals_refits(std::vector{lasso(0.01), lasso(0.3)}, problem, splitter, iterative_tolerance);
}

}  // namespace time_series_split_test
