#include <foldwise/detail/search/nested_splitter.hpp>
#include <foldwise/selection/grouped.hpp>
#include <foldwise/selection/time_series_split.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY DistinctRows distinct_rows(const RowSelection& rows) {
  DistinctRows distinct;
  Indices number_of(to_size(*std::max_element(rows.originals().begin(), rows.originals().end()) + 1), -1);
  for (const Index original : rows.originals()) {
    if (at(number_of, original) < 0) {
      at(number_of, original) = std::ssize(distinct.positions);
      distinct.positions.push_back(std::ssize(distinct.number_of_row));
    }
    distinct.number_of_row.push_back(at(number_of, original));
  }
  return distinct;
}

FOLDWISE_ENTRY Folds folds_of_distinct(std::string_view caller, const InheritedFolds& splitter,
                                       const RowSelection& rows, const VectorXd& y, std::uint64_t memory_limit) {
  const RowRelations& relations = rows.relations();
  check_at_least(caller, "folds", splitter.folds, 2);
  if (relations.in_time_order) {
    // Every fold trains on two different targets, as a classifier needs. The gap gives way where rows are short.
    const auto differs = [&](double value) { return value != y[0]; };
    const Index first_different = std::find_if(y.data(), y.data() + y.size(), differs) - y.data();
    const Index later = y.size() - (first_different < y.size() ? first_different + 1 : 1);
    if (later < 2) return Folds::of(caller, KFold{std::min<Index>(splitter.folds, y.size()), false}, y, memory_limit);
    const Index gap = std::min(relations.gap, later - 2);
    const Index folds = std::min(splitter.folds, later - gap);
    const Index test_size = std::max<Index>(1, std::min((y.size() - gap) / (folds + 1), (later - gap) / folds));
    return Folds::of(caller, TimeSeriesSplit{.folds = folds, .gap = gap, .test_size = test_size}, y, memory_limit);
  }
  // One group cannot be split by group, and groups of one row need not be.
  const Groups groups = relations.groups;
  if (groups.count() < 2 || groups.count() == y.size()) return Folds::of(caller, splitter, y, memory_limit);
  return Folds::of(caller, GroupKFold{std::min(splitter.folds, groups.count()), groups}, y, memory_limit);
}

}  // namespace foldwise::detail
