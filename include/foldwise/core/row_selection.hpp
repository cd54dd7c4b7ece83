#pragma once

#include <foldwise/detail/base/arrays.hpp>

namespace foldwise {

/// Why the rows are not independent, as a splitter may declare by a member `relations(rows)`. A search that runs
/// inside one of its folds then splits in the same way.
struct RowRelations {
  /// Empty, or a label for each row. Rows with equal labels belong on one side of a split.
  std::vector<Index> groups = {};
  /// Whether test rows must be later than training rows, and by how many rows more than one.
  bool in_time_order = false;
  Index gap = 0;

  [[nodiscard]] bool empty() const { return groups.empty() && !in_time_order; }

  [[nodiscard]] RowRelations for_rows(const std::vector<Index>& rows) const {
    return {groups.empty() ? groups : detail::select(groups, rows), in_time_order, gap};
  }
};

/// The argument of `for_rows`: the positions of the rows that a fit is about to get, which may repeat. It also carries
/// what a split of those rows has to respect. A type that needs only the positions takes a `std::vector<Index>`.
class RowSelection : public std::vector<Index> {
 public:
  RowSelection() = default;
  RowSelection(std::initializer_list<Index> positions) : RowSelection(std::vector<Index>(positions)) {}

  /// `relations` are those of all the rows from which these are selected.
  RowSelection(const std::vector<Index>& positions, const RowRelations& relations = {})
      : std::vector<Index>(positions), originals_(positions), relations_(relations.for_rows(positions)) {}

  /// A number for each selected row, which is the same for all copies of one row.
  [[nodiscard]] const std::vector<Index>& originals() const { return originals_; }
  [[nodiscard]] const RowRelations& relations() const { return relations_; }

  /// The selection of some of these rows. An empty selection stands for all rows. The inner relations prevail.
  [[nodiscard]] RowSelection then(const RowSelection& inner) const;

  /// The same rows at the positions 0, 1, ..., for an estimator that was made from these rows alone.
  [[nodiscard]] RowSelection renumbered() const;

  /// The same rows, with the members of each group counted as copies of one row if there are at least `least_groups`.
  [[nodiscard]] RowSelection with_groups_as_copies(Index least_groups) const;

 private:
  std::vector<Index> originals_;
  RowRelations relations_;
};

namespace detail {

template <class T>
concept HoldsRowData = requires(const T& value, const Indices& rows) { value.for_rows(rows); };

/// The value to use on a subset of the rows.
template <class T>
T for_rows(const T& value, const RowSelection& rows) {
  if constexpr (HoldsRowData<T>) {
    return value.for_rows(rows);
  } else {
    return value;
  }
}

}  // namespace detail

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/row_selection.ipp>
#endif
