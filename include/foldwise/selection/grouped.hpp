#pragma once

#include <foldwise/core/row_selection.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/selection/groups.hpp>
#include <foldwise/selection/partition.hpp>
#include <functional>

namespace foldwise {

// Splitters that hold data about the rows. Inside a nested search, that data follows its rows.

/// Keeps the rows of a group together, so that no group is both trained on and tested. From the largest down, each
/// group goes to the fold that has the fewest rows, as in scikit-learn.
struct GroupKFold {
  Index folds = 5;
  Groups groups = {};

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    return split_rows(detail::samples_in(y));
  }

  [[nodiscard]] GroupKFold for_rows(const std::vector<Index>& rows) const { return {folds, groups.for_rows(rows)}; }
  [[nodiscard]] RowRelations relations(Index rows) const { return {.groups = groups.ranks("GroupKFold", rows)}; }

 private:
  [[nodiscard]] Partition split_rows(Index rows) const {
    using namespace detail;
    constexpr const char* caller = "GroupKFold::split";
    Indices of_row = groups.ranks(caller, rows);
    check_at_least(caller, "folds", folds, 2);
    if (folds > groups.count()) reject(caller, "folds is ", folds, " but there are only ", groups.count(), " groups");
    // Groups are numbered backwards, so that the later of two equal ones goes first.
    VectorXd sizes = filled(groups.count(), 0);
    for (Index& group : of_row) sizes[group = groups.count() - 1 - group] += 1;

    std::vector<std::pair<double, Index>> loads;  // a heap of each fold's size and number, with the least on top
    loads.reserve(to_size(folds));
    for (Index fold = 0; fold < folds; ++fold) loads.emplace_back(0, fold);
    Indices fold_of_group(to_size(groups.count()));
    for (const Index group : descending_order(as_span(sizes))) {
      std::pop_heap(loads.begin(), loads.end(), std::greater());
      loads.back().first += sizes[group];
      at(fold_of_group, group) = loads.back().second;
      std::push_heap(loads.begin(), loads.end(), std::greater());
    }
    for (Index& group : of_row) group = at(fold_of_group, group);
    return {std::move(of_row), folds};
  }
};

/// Tests the rows of each label in turn, in ascending order, and trains on all the others. Rows whose label is a
/// negative number are never tested.
struct GivenFolds {
  Groups labels = {};

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    constexpr const char* caller = "GivenFolds::split";
    std::vector<Index> of_row = labels.ranks(caller, detail::samples_in(y));
    if (labels.count() < 2 || labels.count() == labels.negatives())
      detail::reject(caller, "there must be two distinct labels or more, of which one is not negative");
    for (Index& fold : of_row) fold = std::max(Partition::untested, fold - labels.negatives());
    return {std::move(of_row), labels.count() - labels.negatives()};
  }

  [[nodiscard]] GivenFolds for_rows(const std::vector<Index>& rows) const { return {labels.for_rows(rows)}; }

  /// Each label is a group, except that a row which is never tested is a group by itself.
  [[nodiscard]] RowRelations relations(Index rows) const {
    std::vector<Index> groups = labels.ranks("GivenFolds", rows);
    for (Index row = 0; row < rows; ++row) {
      if (detail::at(groups, row) < labels.negatives()) detail::at(groups, row) = labels.count() + row;
    }
    return {.groups = std::move(groups)};
  }
};

/// Exactly these splits.
struct GivenSplits {
  std::vector<Split> splits = {};

  template <DenseData Y>
  [[nodiscard]] std::vector<Split> split(const Y& /*y*/) const {
    return splits;
  }

  /// Leaves out the splits that no longer have both training and test rows.
  [[nodiscard]] GivenSplits for_rows(const std::vector<Index>& rows) const {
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
};

}  // namespace foldwise
