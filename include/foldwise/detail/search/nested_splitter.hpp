#pragma once

#include <foldwise/detail/search/folds.hpp>
#include <foldwise/selection/k_fold.hpp>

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
  Indices positions;      ///< Where those copies stand in the selection.
  Indices number_of_row;  ///< For each selected row, the place of its first copy in `positions`.
};

DistinctRows distinct_rows(const RowSelection& rows);

template <class S>
Folds folds_of_distinct(std::string_view caller, const S& splitter, const RowSelection& rows, const VectorXd& y,
                        std::uint64_t memory_limit) {
  return Folds::of(caller, for_rows(splitter, rows), y, memory_limit);
}

Folds folds_of_distinct(std::string_view caller, const InheritedFolds& splitter, const RowSelection& rows,
                        const VectorXd& y, std::uint64_t memory_limit);

/// Splits the distinct rows, and sends each copy where its original goes.
template <class S>
Folds folds_of(const Dataset& data, const NestedSplitter<S>& nested) {
  if (nested.rows.empty()) return folds_of(data, nested.splitter);
  if (std::ssize(nested.rows) != data.rows())
    reject(data.caller, "for_rows selected ", nested.rows.size(), " rows, but X has ", data.rows());
  const DistinctRows distinct = distinct_rows(nested.rows);
  Folds folds = folds_of_distinct(data.caller, nested.splitter, nested.rows.then(distinct.positions),
                                  select_rows(data.y.column_range(0, 1), distinct.positions), data.memory_limit);
  return std::ssize(distinct.positions) == data.rows() ? std::move(folds) : folds.of_copies(distinct.number_of_row);
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/nested_splitter.ipp>
#endif
