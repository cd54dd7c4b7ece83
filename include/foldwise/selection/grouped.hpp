#pragma once

#include <foldwise/core/row_selection.hpp>
#include <foldwise/selection/groups.hpp>
#include <foldwise/selection/partition.hpp>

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
  [[nodiscard]] Partition split_rows(Index rows) const;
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
  [[nodiscard]] RowRelations relations(Index rows) const;
};

/// Exactly these splits.
struct GivenSplits {
  std::vector<Split> splits = {};

  template <DenseData Y>
  [[nodiscard]] std::vector<Split> split(const Y& /*y*/) const {
    return splits;
  }

  /// Leaves out the splits that no longer have both training and test rows.
  [[nodiscard]] GivenSplits for_rows(const std::vector<Index>& rows) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/grouped.ipp>
#endif
