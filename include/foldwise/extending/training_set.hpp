#pragma once

#include <foldwise/detail/data/summarise.hpp>
#include <foldwise/extending/column_summary.hpp>
#include <foldwise/extending/linear_fits.hpp>
#include <optional>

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

namespace detail {

/// Rows whose summaries can be had for less than a pass over them.
class SharedRows {
 public:
  SharedRows() = default;
  SharedRows(const SharedRows&) = delete;
  SharedRows& operator=(const SharedRows&) = delete;
  virtual ~SharedRows() = default;

  [[nodiscard]] virtual Index count() const = 0;
  [[nodiscard]] virtual Indices rows() const = 0;
  /// Of the leading `features` features and the targets. Empty if it has to be computed from the rows after all.
  [[nodiscard]] virtual std::optional<MomentSummary> moments(Index features) const = 0;
  [[nodiscard]] virtual std::optional<FactorSummary> factor(Index features) const = 0;
};

/// Whether cross-products of the features are the economical summary of `rows` rows.
inline bool suits_moments(const Dataset& data, Index rows) {
  constexpr Index few_features = 32;
  const Index p = data.features();
  // Moments hold the products of the targets too, and a fold needs several copies.
  if (data.targets() > 1 && 16 * bytes_of(data.columns(), data.columns()) > static_cast<double>(data.memory_limit))
    return false;
  if (p <= few_features) return true;
  if (p + 1 >= rows || 4 * bytes_of(p, p) > static_cast<double>(data.memory_limit)) return false;
  return data.sparse() == nullptr || p <= 32 * data.sparse()->nonzeros() / data.rows();
}

inline constexpr double largest_value = 1e140;

inline std::string column_name(const Dataset& data, Index column) {
  return column < data.features() ? join({"feature ", column}) : "y";
}

/// `spread` is the root of a column's sum of squares about its mean. A value of X that is not finite shows here too.
inline void check_not_too_large(const Dataset& data, Index column, double spread, double mean) {
  if (spread < largest_value && std::abs(mean) < largest_value) return;
  data.x->check(data.caller);
  reject(data.caller, column_name(data, column),
         " is too large for its squares to stay finite; values, times the roots of their weights, must be below ",
         largest_value);
}

/// Throws unless the squares of each column's values, and of their differences, are far from both ends of the range
/// of doubles.
inline void check_range(const Dataset& data, const SquareSummary& summary) {
  for (Index j = 0; j < summary.columns(); ++j) {
    const double spread = std::sqrt(summary.scatter.values[j]);
    const double mean = std::abs(summary.centre.mean(j));
    check_not_too_large(data, j, spread, mean);
    const double size =
        std::max({spread, mean, std::abs(summary.centre.origin[j]), std::abs(summary.centre.offset[j])});
    if (size > 0 && spread < 1 / largest_value && size * epsilon < 1 / largest_value) {
      reject(data.caller, column_name(data, j),
             " is too small; unless it is all zero, its values must vary by more than ", 1 / largest_value);
    }
  }
}

}  // namespace detail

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

  [[nodiscard]] Moments moments() const {
    using namespace detail;
    const MomentSummary& raw = raw_moments();
    const Index p = features();
    const auto scale = [&](Index j) { return j < p && !map_.is_identity() ? map_.scale[j] : 1; };
    MatrixXd cross = raw.scatter.values;
    VectorXd mean(raw.columns());
    for (Index j = 0; j < raw.columns(); ++j) {
      mean[j] = ((raw.centre.origin[j] - (j < p && !map_.is_identity() ? map_.shift[j] : 0)) + raw.centre.offset[j]) *
                scale(j);
      for (Index i = j; i < raw.columns(); ++i) cross(i, j) *= scale(i) * scale(j);
    }
    mirror_lower(cross);
    const ConstView all = view(cross);
    return {raw.centre.weight,
            mean.head(p),
            mean.tail(targets()),
            to_matrix(all.block(0, 0, p, p)),
            to_matrix(all.block(0, p, p, targets())),
            to_matrix(all.block(p, p, targets(), targets()))};
  }

  // The rest serves foldwise's own solvers and searches. Summaries are of the columns before the map.

  [[nodiscard]] const detail::Dataset& data() const { return data_; }
  [[nodiscard]] const AffineMap& map() const { return map_; }
  void set_map(AffineMap map) {
    if (!std::ranges::equal(detail::as_span(map.shift), detail::as_span(map_.shift)) ||
        !std::ranges::equal(detail::as_span(map.scale), detail::as_span(map_.scale)))
      row_gram_ = {};
    map_ = std::move(map);
  }

  /// Room to keep the products of the mapped rows, centred or not, from one solve to the next.
  [[nodiscard]] Eigen::MatrixXd& row_gram(bool centred) const { return row_gram_.at(centred ? 1 : 0); }

  /// A fold is only scored, so its coefficients need not be right to the last digit.
  [[nodiscard]] bool is_fold() const { return is_fold_; }
  void mark_as_fold() { is_fold_ = true; }

  /// Null, or the same path on all the data, as functions of the unmapped features: somewhere for an iteration to
  /// start.
  [[nodiscard]] const LinearFits* hint() const { return hint_; }
  void set_hint(const LinearFits* fits) { hint_ = fits; }

  [[nodiscard]] bool has_moments() const { return shared_ != nullptr || moments_.has_value(); }
  [[nodiscard]] bool suits_moments() const { return has_moments() || detail::suits_moments(data_, rows()); }

  [[nodiscard]] detail::IndexSpan row_indices() const {
    if (!rows_) rows_ = shared_->rows();
    return *rows_;
  }

  [[nodiscard]] const ColumnSummary& summary() const {
    constexpr Index moments_cost_little = 8;
    if (summary_) return *summary_;
    detail::SquareSummary sums(0);
    if (has_moments() || (features() <= moments_cost_little && data_.sparse() == nullptr && suits_moments())) {
      const detail::MomentSummary& raw = unchecked_moments();
      sums.centre = raw.centre;
      sums.scatter.values = raw.scatter.values.diagonal();
    } else {
      sums = detail::summarise_columns(data_, row_indices());
    }
    if (features() < data_.x->cols() && !is_fold_) data_.x->check(data_.caller);
    detail::check_range(data_, sums);
    return summary_.emplace(std::move(sums), features());
  }

  [[nodiscard]] const detail::MomentSummary& raw_moments() const {
    const detail::MomentSummary& raw = unchecked_moments();
    static_cast<void>(summary());
    return raw;
  }

  [[nodiscard]] detail::FactorSummary raw_factor() const {
    std::optional<detail::FactorSummary> merged = shared_ != nullptr ? shared_->factor(features()) : std::nullopt;
    return merged ? std::move(*merged) : from_rows<detail::Triangle>();
  }

 private:
  void check_not_empty() const {
    if (rows() == 0) detail::reject(data_.caller, "the weights of a split's training rows are all zero");
  }

  template <class Scatter>
  [[nodiscard]] detail::Summary<Scatter> from_rows() const {
    detail::check_memory(data_.caller, "the products of the features and targets",
                         3 * detail::bytes_of(data_.columns(), data_.columns()), data_.memory_limit);
    return detail::summarise<Scatter>(data_, row_indices(), detail::consecutive(data_.columns()));
  }

  [[nodiscard]] const detail::MomentSummary& unchecked_moments() const {
    if (!moments_ && shared_ != nullptr) moments_ = shared_->moments(features());
    if (!moments_) moments_ = from_rows<detail::CrossProducts>();
    return *moments_;
  }

  detail::Dataset data_;
  const detail::SharedRows* shared_ = nullptr;
  AffineMap map_;
  bool is_fold_ = false;
  const LinearFits* hint_ = nullptr;
  mutable std::optional<detail::Indices> rows_;
  mutable std::optional<ColumnSummary> summary_;
  mutable std::optional<detail::MomentSummary> moments_;
  mutable std::array<Eigen::MatrixXd, 2> row_gram_;
};

}  // namespace foldwise
