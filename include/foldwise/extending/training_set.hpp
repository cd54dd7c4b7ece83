#pragma once

#include <array>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/extending/column_summary.hpp>
#include <foldwise/extending/linear_fits.hpp>

namespace foldwise {

/// The weighted means of a training set, and its weighted sums of products about them.
struct Moments {
  double weight = 0;  ///< The sum of the weights, or the number of rows.
  Eigen::VectorXd x_mean;
  Eigen::VectorXd y_mean;
  Eigen::MatrixXd xx;  ///< features x features
  Eigen::MatrixXd xy;  ///< features x targets
  Eigen::MatrixXd yy;  ///< targets x targets
};

/// A dense copy of a training set.
struct TrainingRows {
  std::vector<Index> indices;  ///< Where the rows stand in the caller's X.
  Eigen::MatrixXd X;
  Eigen::MatrixXd y;
  Eigen::VectorXd weights;
};

/// The rows that one model is fitted on, seen through any column-wise affine map that precedes it. Summaries are
/// made when first asked for: in a search, by merging those of the folds.
class TrainingSet {
 public:
  /// Every row of the dataset.
  explicit TrainingSet(const detail::Dataset& data) : TrainingSet(data, detail::consecutive(data.rows())) {}

  TrainingSet(const detail::Dataset& data, detail::Indices rows) : data_(data), rows_(data.weighted(std::move(rows))) {
    check_not_empty();
  }

  TrainingSet(const detail::Dataset& data, const detail::SharedRows& shared) : data_(data), shared_(&shared) {
    check_not_empty();
  }

  /// The number of rows with positive weight.
  [[nodiscard]] Index rows() const { return shared_ != nullptr ? shared_->count() : std::ssize(row_indices()); }
  [[nodiscard]] Index features() const { return data_.features(); }
  [[nodiscard]] Index targets() const { return data_.targets(); }

  [[nodiscard]] Moments moments() const;
  /// Reads X, which `moments` need not do in a search. A set that comes from `FoldMoments` has no rows to read.
  [[nodiscard]] TrainingRows copy_rows() const;

  // The rest serves foldwise's own solvers and searches. Summaries are of the columns before the map.

  [[nodiscard]] const detail::Dataset& data() const { return data_; }
  [[nodiscard]] const AffineMap& map() const { return map_; }
  void set_map(AffineMap map);

  /// Room to keep the products of the mapped rows, centred or not, from one solve to the next.
  [[nodiscard]] Eigen::MatrixXd& row_gram(bool centred) const { return row_gram_.at(centred ? 1 : 0); }

  [[nodiscard]] bool has_moments() const { return shared_ != nullptr || moments_.has_value(); }
  [[nodiscard]] bool suits_moments() const { return has_moments() || detail::suits_moments(data_, rows()); }

  [[nodiscard]] detail::IndexSpan row_indices() const;
  [[nodiscard]] const ColumnSummary& summary() const;
  [[nodiscard]] const detail::MomentSummary& raw_moments() const;
  [[nodiscard]] detail::FactorSummary raw_factor() const;

 private:
  void check_not_empty() const {
    if (rows() == 0) detail::reject_weightless_split(data_.caller);
  }

  [[nodiscard]] const detail::MomentSummary& unchecked_moments() const;

  detail::Dataset data_;
  const detail::SharedRows* shared_ = nullptr;
  AffineMap map_;

  mutable std::optional<detail::Indices> rows_;
  mutable std::optional<ColumnSummary> summary_;
  mutable std::optional<detail::MomentSummary> moments_;
  mutable std::array<Eigen::MatrixXd, 2> row_gram_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/training_set.ipp>
#endif
