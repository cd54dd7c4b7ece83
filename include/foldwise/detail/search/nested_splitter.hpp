#pragma once

#include <foldwise/detail/search/folds.hpp>
#include <foldwise/selection/grouped.hpp>
#include <foldwise/selection/k_fold.hpp>
#include <foldwise/selection/time_series_split.hpp>

// How an estimator that splits its training rows does so inside a cross-validation or a bootstrap, without a leak.
namespace foldwise::detail {

/// A splitter, and the selection of rows that its estimator was cut to. It borrows both.
template <class S>
struct NestedSplitter {
  const S& splitter;
  const RowSelection& rows;
};

/// The estimators for a selection of rows, which is empty if there is none.
template <class E>
std::vector<E> cut_to_rows(std::vector<E> estimators, [[maybe_unused]] const RowSelection& rows) {
  if constexpr (HoldsRowData<E>) {
    if (!rows.empty()) {
      std::vector<E> cut;
      cut.reserve(estimators.size());
      for (const E& estimator : estimators) cut.push_back(estimator.for_rows(rows));
      return cut;
    }
  }
  return estimators;
}

/// The first copy of each selected row.
struct DistinctRows {
  explicit DistinctRows(const RowSelection& rows) {
    Indices number_of(to_size(*std::ranges::max_element(rows.originals()) + 1), -1);
    for (const Index original : rows.originals()) {
      if (at(number_of, original) < 0) {
        at(number_of, original) = std::ssize(positions);
        positions.push_back(std::ssize(number_of_row));
      }
      number_of_row.push_back(at(number_of, original));
    }
  }

  Indices positions;      ///< In the selection.
  Indices number_of_row;  ///< For each selected row, the place of its first copy in `positions`.
};

template <class S>
Folds folds_of_distinct(std::string_view caller, const S& splitter, const RowSelection& rows, const VectorXd& y,
                        std::uint64_t memory_limit) {
  return {caller, for_rows(splitter, rows), y, memory_limit};
}

inline Folds folds_of_distinct(std::string_view caller, const InheritedFolds& splitter, const RowSelection& rows,
                               const VectorXd& y, std::uint64_t memory_limit) {
  const RowRelations& relations = rows.relations();
  check_at_least(caller, "folds", splitter.folds, 2);
  if (relations.in_time_order) {
    // Every fold trains on two different targets, as a classifier needs. The gap gives way where rows are short.
    const auto differs = [&](double value) { return value != y[0]; };
    const Index first_different = std::find_if(y.data(), y.data() + y.size(), differs) - y.data();
    const Index later = y.size() - (first_different < y.size() ? first_different + 1 : 1);
    if (later < 2) return {caller, KFold{std::min<Index>(splitter.folds, y.size()), false}, y, memory_limit};
    const Index gap = std::min(relations.gap, later - 2);
    const Index folds = std::min(splitter.folds, later - gap);
    const Index test_size = std::max<Index>(1, std::min((y.size() - gap) / (folds + 1), (later - gap) / folds));
    return {caller, TimeSeriesSplit{.folds = folds, .gap = gap, .test_size = test_size}, y, memory_limit};
  }
  // One group cannot be split by group, and groups of one row need not be.
  const Groups groups = relations.groups;
  if (groups.count() < 2 || groups.count() == y.size()) return {caller, splitter, y, memory_limit};
  return {caller, GroupKFold{std::min(splitter.folds, groups.count()), groups}, y, memory_limit};
}

/// Splits the distinct rows, and sends each copy where its original goes.
template <class S>
Folds folds_of(std::string_view caller, const NestedSplitter<S>& nested, const VectorXd& y,
               std::uint64_t memory_limit) {
  if (nested.rows.empty()) return {caller, nested.splitter, y, memory_limit};
  if (std::ssize(nested.rows) != y.size())
    reject(caller, "for_rows selected ", nested.rows.size(), " rows, but X has ", y.size());
  const DistinctRows distinct(nested.rows);
  Folds folds = folds_of_distinct(caller, nested.splitter, nested.rows.then(distinct.positions),
                                  select(y, distinct.positions), memory_limit);
  return std::ssize(distinct.positions) == y.size() ? std::move(folds) : folds.of_copies(distinct.number_of_row);
}

}  // namespace foldwise::detail
