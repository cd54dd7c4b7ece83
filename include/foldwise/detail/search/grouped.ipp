#include <foldwise/detail/base/checks.hpp>
#include <foldwise/selection/grouped.hpp>
#include <functional>

namespace foldwise {

FOLDWISE_ENTRY Partition GroupKFold::split_rows(Index rows) const {
  using namespace detail;
  constexpr const char* caller = "GroupKFold::split";
  Indices of_row = groups.ranks(caller, rows);
  check_at_least(caller, "folds", folds, 2);
  if (folds > groups.count()) reject(caller, "folds is ", folds, " but there are only ", groups.count(), " groups");
  // Groups are numbered backwards, so that the later of two equal ones goes first.
  VectorXd sizes = filled(groups.count(), 0);
  for (Index& group : of_row) sizes[group = groups.count() - 1 - group] += 1;

  Indices loads =
      consecutive(folds);  // A heap of each fold's size times `folds`, plus its number. The least is on top.

  Indices fold_of_group(to_size(groups.count()));
  for (const Index group : descending_order(as_span(sizes))) {
    std::pop_heap(loads.begin(), loads.end(), std::greater());
    loads.back() += folds * static_cast<Index>(sizes[group]);
    at(fold_of_group, group) = loads.back() % folds;
    std::push_heap(loads.begin(), loads.end(), std::greater());
  }
  for (Index& group : of_row) group = at(fold_of_group, group);
  return {std::move(of_row), folds};
}

FOLDWISE_ENTRY RowRelations GivenFolds::relations(Index rows) const {
  std::vector<Index> groups = labels.ranks("GivenFolds", rows);
  for (Index row = 0; row < rows; ++row) {
    if (detail::at(groups, row) < labels.negatives()) detail::at(groups, row) = labels.count() + row;
  }
  return {.groups = std::move(groups)};
}

FOLDWISE_ENTRY GivenSplits GivenSplits::for_rows(const std::vector<Index>& rows) const {
  const auto places_of = [&](std::vector<Index> members) {
    detail::sort_ascending(members);
    std::vector<Index> places;
    for (Index place = 0; place < std::ssize(rows); ++place) {
      const auto [first, last] = std::equal_range(members.begin(), members.end(), detail::at(rows, place));
      places.insert(places.end(), detail::to_size(last - first), place);
    }
    return places;
  };
  GivenSplits result;
  for (const Split& whole : splits) {
    Split part{places_of(whole.train), places_of(whole.test)};
    if (!part.train.empty() && !part.test.empty()) result.splits.push_back(std::move(part));
  }
  return result;
}

}  // namespace foldwise
