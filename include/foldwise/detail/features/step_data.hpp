#pragma once

#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/extending/column_summary.hpp>
#include <functional>
#include <optional>

namespace foldwise::detail {

/// The weighted mean of the values that a column has.
struct ObservedMean {
  double mean = 0;
  Index values = 0;   ///< The number of rows that have one.
  double weight = 0;  ///< The weight of those rows.
  Index gaps = 0;
  double squares = 0;  ///< The weighted sum of squares about the mean.
};

/// The distinct codes of a column. They ascend, and NaN is the last.
struct LevelCounts {
  std::vector<double> codes = {};
  /// A row counts as its weight, but at least once.
  std::vector<double> counts = {};
  double greatest_row_count = 1;
};

/// The statistics of the columns of X over all the rows, as far as a step has asked for them. A fold that trains on
/// all but its test rows gets its own by taking those rows out.
struct WholeStatistics {
  /// By column: the statistic of all the rows, and then that of each of `test_sets`. It is empty until it is asked for.
  template <class Statistic>
  using Cache = std::vector<std::vector<Statistic>>;

  /// The test rows of the folds, if those are few. Summarising them while a column is in cache saves a pass.
  std::vector<Indices> test_sets;
  Cache<ObservedMean> means;
  Cache<LevelCounts> levels;
};

/// The training rows of one fit, which all have some weight.
class FitRows {
 public:
  /// All the rows. Their statistics are left in `whole`, if that is given.
  explicit FitRows(const Dataset& data, WholeStatistics* whole = nullptr);
  /// The rows of a fold, which `list` gives. If `whole` is given, they are all but the `held_out` ones.
  FitRows(std::function<Indices()> list, Index fold, WholeStatistics* whole, Indices held_out)
      : list_(std::move(list)), fold_(fold), whole_(whole), held_out_(std::move(held_out)) {}

 private:
  friend class StepData;

  std::function<Indices()> list_;
  std::optional<Indices> listed_;
  std::optional<Index> fold_;  ///< It has no value if these are all the rows.
  WholeStatistics* whole_;
  Indices held_out_;
};

/// What a step is fitted on: some columns of the training rows, as the steps before it make them. Each statistic is
/// read from the caller's X when it is asked for. This borrows the dataset's arrays and the rows.
class StepData {
 public:
  StepData(const Dataset& data, FitRows& rows);

  [[nodiscard]] std::string_view caller() const { return data_.caller; }
  [[nodiscard]] Index width() const { return std::ssize(columns_); }
  [[nodiscard]] IndexSpan rows() const;
  [[nodiscard]] bool has_weights() const { return data_.weights != nullptr; }
  [[nodiscard]] VectorXd weights() const { return data_.weights_of(rows()); }
  [[nodiscard]] MatrixXd targets() const { return select_rows(data_.y, rows()); }

  /// The data of a step that gets only some of these columns.
  [[nodiscard]] StepData only(IndexSpan columns) const;
  /// The data of the step after one that was fitted on this.
  [[nodiscard]] StepData after(const MapPtr& step) const;

  // These have an element for each column. They throw if a value is infinite, or is NaN where that is not allowed.

  [[nodiscard]] std::vector<ObservedMean> means() const;
  /// Throws if a code is not a whole number.
  [[nodiscard]] std::vector<LevelCounts> levels() const;
  [[nodiscard]] ColumnSummary summary() const;
  /// A copy of at most `most_rows` rows.
  [[nodiscard]] MatrixXd matrix(Allowed allowed, Index most_rows = std::numeric_limits<Index>::max()) const;

  /// The quantiles of each column's values at the ascending `shares`, interpolated as NumPy does by default. A whole
  /// weight counts as so many rows. A column that has no value gets none.
  [[nodiscard]] std::vector<std::vector<double>> quantiles(std::span<const double> shares, Allowed allowed) const;

 private:
  /// Calls `visit(column, rows, values)` for blocks of the rows in order. Different columns may come in parallel.
  void scan(IndexSpan rows, Callback<void(Index, IndexSpan, double*)> visit) const;
  [[nodiscard]] std::vector<ObservedMean> means_of(IndexSpan rows) const;
  [[nodiscard]] std::vector<LevelCounts> levels_of(IndexSpan rows) const;
  template <class Statistic, class Compute>
  [[nodiscard]] std::vector<Statistic> shared(WholeStatistics::Cache<Statistic> WholeStatistics::* cache,
                                              const Compute& compute) const;

  /// The map from X to exactly these columns.
  [[nodiscard]] MapPtr own_map() const;
  void check_values(Index column, IndexSpan rows, const double* values, Allowed allowed) const;
  /// Such as "X(17, 3)".
  [[nodiscard]] std::string cell_name(Index row, Index column) const;

  Dataset data_;
  MapPtr map_;       ///< It owns the dataset's feature map, if there is one.
  Indices columns_;  ///< Features of the dataset.
  FitRows* rows_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/step_data.ipp>
#endif
