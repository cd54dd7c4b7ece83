#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace grouped_test {

using namespace support;

TEST_CASE("GroupKFold gives the example of scikit-learn's guide, for labels of any type") {
  const Splits expected{
      {row_range(0, 6), row_range(6, 10)}, {{0, 1, 2, 6, 7, 8, 9}, {3, 4, 5}}, {row_range(3, 10), {0, 1, 2}}};
  const std::vector<std::string> names{"a", "a", "a", "b", "b", "b", "c", "c", "c", "c"};
  const Index big = Index{1} << 60;
  for (const fw::Groups& groups : {fw::Groups(names), fw::Groups(vector_of({1, 1, 1, 2, 2, 2, 3, 3, 3, 3})),
                                   fw::Groups{-1, -1, -1, big, big, big, big + 1, big + 1, big + 1, big + 1}}) {
    CHECK(splits_of(fw::GroupKFold{.folds = 3, .groups = groups}, 10) == expected);
  }
}

TEST_CASE("Groups must match the rows and fill the folds") {
  check_rejects([] { return splits_of(fw::GroupKFold{.folds = 2, .groups = {1, 2, 3}}, 4); }, {"3 labels", "4 rows"});
  check_rejects([] { return splits_of(fw::GroupKFold{.folds = 3, .groups = {1, 2, 2}}, 3); }, {"only 2 groups"});
  check_rejects([] { return fw::Groups(vector_of({1, not_a_number})); }, {"row 1", "nan"});
  check_rejects([] { return splits_of(fw::GivenFolds{{7, 7}}, 2); }, {"two distinct"});
}

TEST_CASE("GivenFolds never tests a negative label, also on a subset of the rows") {
  const fw::GivenFolds folds{{9, -1, 4, 9, 4}};
  CHECK(splits_of(folds, 5) == Splits{{{0, 1, 3}, {2, 4}}, {{1, 2, 4}, {0, 3}}});
  CHECK(splits_of(folds.for_rows({3, 1}), 2) == Splits{{{1}, {0}}});
  const Problem problem = make_problem({.rows = 5, .columns = 1});
  check_search_equals_refits(std::vector{fw::Ridge{}}, problem, folds);
  check_search_equals_refits(std::vector{fw::Ridge{}}, problem, fw::GivenFolds{{-1, -1, 0, -1, 0}});
}

TEST_CASE("GivenSplits follow their rows") {
  const fw::GivenSplits given{{{{0, 1}, {4}}, {{4, 2}, {3}}}};
  CHECK(splits_of(given.for_rows({4, 1, 2}), 3) == Splits{{{1}, {0}}});
}

}  // namespace grouped_test
