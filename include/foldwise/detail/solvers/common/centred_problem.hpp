#pragma once

#include <foldwise/detail/algebra/householder.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/make_columns.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// A training set as the plain regression of Y on A: weights, the affine map and the intercept are all folded into
/// the two matrices, which are never formed unless they are wide. Constant features are columns of zeros, as are those
/// whose penalty factor is infinite.
class CentredProblem {
 public:
  CentredProblem(const TrainingSet& set, bool fit_intercept, std::span<const double> penalty_factors = {})
      : set_(set),
        fit_intercept_(fit_intercept),
        centring_{filled(data().columns(), 0), filled(data().columns(), 0), filled(data().columns(), 1)},
        gaps_(data().columns()),
        norms_(data().columns()),
        noise_(features()) {
    // This is the rounding error of a QR factorisation, relative to a column's length.
    constexpr double arithmetic_noise = 32 * epsilon;
    const ColumnSummary& summary = set.summary();
    const Centre& centre = summary.sums().centre;
    for (Index j = 0; j < data().columns(); ++j) {
      const bool is_feature = j < features();
      centring_.origin[j] = fit_intercept ? centre.origin[j] : (is_feature ? shift(j) : 0);
      centring_.offset[j] = fit_intercept ? centre.offset[j] : 0;
      gaps_[j] =
          std::sqrt(weight()) * ((centre.origin[j] - centring_.origin[j]) + (centre.offset[j] - centring_.offset[j]));
      if (is_feature && !set.map().is_identity()) centring_.scale[j] = set.map().scale[j];
      if (is_feature && fit_intercept && summary.is_constant(j)) centring_.scale[j] = 0;
      if (j < std::ssize(penalty_factors) && at(penalty_factors, j) == infinity) {
        centring_.scale[j] = 0;
        excludes_features_ = true;
      }
      norms_[j] = std::abs(centring_.scale[j]) * std::sqrt(summary.sums().scatter.values[j] + square(gaps_[j]));
      if (!is_feature) continue;
      noise_[j] =
          std::abs(centring_.scale[j]) * std::sqrt(weight()) * summary.rounding(j) + arithmetic_noise * norms_[j];

      if (norms_[j] > 0) varying_.push_back(j);
    }
  }
  CentredProblem(const CentredProblem&) = delete;
  CentredProblem& operator=(const CentredProblem&) = delete;

  [[nodiscard]] const TrainingSet& set() const { return set_; }
  [[nodiscard]] const Dataset& data() const { return set_.data(); }
  [[nodiscard]] bool fit_intercept() const { return fit_intercept_; }
  [[nodiscard]] Index rows() const { return set_.rows(); }
  [[nodiscard]] Index features() const { return data().features(); }
  [[nodiscard]] Index targets() const { return data().targets(); }
  [[nodiscard]] double weight() const { return set_.summary().weight(); }
  [[nodiscard]] const Centring& centring() const { return centring_; }
  /// Whether some penalty factor is infinite.
  [[nodiscard]] bool excludes_features() const { return excludes_features_; }

  /// The features whose columns are not zero.
  [[nodiscard]] const Indices& varying() const { return varying_; }
  [[nodiscard]] Indices target_columns() const { return consecutive(targets(), features()); }
  /// The length of each column of [A Y].
  [[nodiscard]] const VectorXd& norms() const { return norms_; }
  [[nodiscard]] double target_length() const { return norms_[features()]; }
  /// The length of the rounding error in each column of A.
  [[nodiscard]] const VectorXd& noise() const { return noise_; }
  [[nodiscard]] double shift(Index feature) const { return set_.map().is_identity() ? 0 : set_.map().shift[feature]; }

  [[nodiscard]] Indices with_targets(Indices columns) const {
    for (Index t = 0; t < targets(); ++t) columns.push_back(features() + t);
    return columns;
  }

  /// The products of the ascending `columns` of [A Y] with one another, from moments.
  [[nodiscard]] MatrixXd gram(IndexSpan columns) const {
    const MatrixXd& cross = set_.raw_moments().scatter.values;
    const VectorXd scales = select(centring_.scale, columns);
    const VectorXd gaps = select(gaps_, columns);
    MatrixXd result = allocate(scales.size(), scales.size());
    for (Index j = 0; j < result.cols(); ++j) {
      const double* column = &cross(0, at(columns, j));
      for (Index i = j; i < result.rows(); ++i)
        result(i, j) = (column[at(columns, i)] + gaps[i] * gaps[j]) * scales[i] * scales[j];
    }
    mirror_lower(result);
    return result;
  }

  [[nodiscard]] bool is_wide() const { return rows() <= std::ssize(varying_); }

  /// A matrix with the same Gram matrix as the varying columns of A followed by Y, and as accurate as they are:
  /// those columns themselves if they are wide and at hand, and otherwise their square triangular factor.
  [[nodiscard]] MatrixXd root() const {
    const Indices columns = with_targets(varying_);
    if (is_wide() && data().x->has_rows()) return read(columns);
    MatrixXd r = set_.raw_factor().scatter.values;
    if (!fit_intercept_) {
      MatrixXd gap_row = to_matrix(view(gaps_).transposed());
      absorb_rows(r, gap_row);
    }
    for (Index j = 0; j < r.cols(); ++j) set_scaled(&r(0, j), centring_.scale[j], &r(0, j), j + 1);
    return std::ssize(columns) == r.cols() ? r : triangular_factor(select_columns(r, columns));
  }

  /// Whether `root()` would make a large sparse matrix dense.
  [[nodiscard]] bool root_is_too_dense() const {
    const Index p = std::ssize(varying_);
    return data().is_sparse() && !is_small(std::min(rows(), p), p);
  }

  /// Whether a dense matrix of this shape is modest beside a sparse X.
  [[nodiscard]] bool is_small(Index height, Index width) const {
    return height * width <= std::max(always_small_, data().nonzeros() / 2);
  }

  /// At most `most` of the training rows, evenly spaced.
  [[nodiscard]] Indices spread_rows(Index most) const {
    Indices places = consecutive(std::min(rows(), most));
    for (Index& place : places) place = place * rows() / std::ssize(places);
    return select(set_.row_indices(), places);
  }

  /// Centres a column on its median if an outlier has dragged its mean far from the other rows. A solver that reweights
  /// the rows needs this, or the column would be nearly a multiple of the intercept's. `gram` and `root` are invalid
  /// afterwards.
  void centre_on_typical_rows() {
    if (!fit_intercept_ || rows() < 4 || (data().is_sparse() && !is_small(rows(), features()))) return;
    const Indices sample = spread_rows(15);
    const Index count = std::ssize(sample);
    MatrixXd values(count, std::ssize(varying_));
    data().read(sample, varying_, values);
    for (Index k = 0; k < values.cols(); ++k) {
      const Index j = at(varying_, k);
      const double mean = centring_.origin[j] + centring_.offset[j];
      double* column = &values(0, k);
      Index below = 0;
      for (Index i = 0; i < count; ++i) below += column[i] < mean ? 1 : 0;
      if (std::min(below, count - below) > count / 4) continue;  // the mean is between the quartiles
      const Indices order = descending_order({column, to_size(count)});
      const auto quantile = [&](Index rank) { return column[at(order, count - 1 - rank)]; };
      const double lower = quantile(count / 4);
      const double upper = quantile(count - 1 - count / 4);
      if (lower == upper || std::abs(mean - quantile(count / 2)) < 100 * (upper - lower)) continue;
      centring_.origin[j] = quantile(count / 2);
      centring_.offset[j] = 0;
      is_centred_on_means_ = false;
    }
  }

  [[nodiscard]] bool is_centred_on_means() const { return is_centred_on_means_; }

  /// Lets a dense matrix count as small up to an eighth of the memory limit. It is the last resort if iteration fails.
  void allow_large_matrices() { always_small_ = static_cast<Index>(data().memory_limit / 8 / sizeof(double)); }

  /// Whole columns of [A Y].
  [[nodiscard]] MatrixXd read(IndexSpan columns) const {
    check_memory(data().caller, "a copy of the training rows", bytes_of(rows(), std::ssize(columns)),
                 data().memory_limit);
    MatrixXd result = allocate(rows(), std::ssize(columns));
    data().read(set_.row_indices(), columns, centring_, roots().data(), result);
    return result;
  }

  /// The square roots of the rows' weights.
  [[nodiscard]] const VectorXd& roots() const {
    if (roots_.size() == 0) roots_ = data().roots_of(set_.row_indices());
    return roots_;
  }

  /// Whether every column is within a few deviations of zero, so that it can be centred after a product.
  [[nodiscard]] bool has_mild_offsets() const {
    for (const Index j : varying_) {
      const double mean = (centring_.origin[j] + centring_.offset[j]) * centring_.scale[j];
      if (!(std::abs(mean) * std::sqrt(weight()) <= 16 * norms_[j])) return false;
    }
    return true;
  }

  [[nodiscard]] const Columns& columns() const {
    if (columns_ == nullptr)
      columns_ = make_columns(data(), set_.row_indices(), roots(), centring_, has_mild_offsets());
    return *columns_;
  }

  /// The columns without the roots of the weights, for solvers that reweight the rows.
  [[nodiscard]] const Columns& unweighted_columns() const {
    if (data().weights == nullptr) return columns();
    if (unweighted_ == nullptr) {
      ones_ = filled(rows(), 1);
      unweighted_ = make_columns(data(), set_.row_indices(), ones_, centring_, has_mild_offsets());
    }
    return *unweighted_;
  }

  /// Adds intercepts to `coefficients`, whose rows belong to the `used` features. `levels` are the functions' values at
  /// the centring's origin; by default they are the targets' means.
  [[nodiscard]] LinearFits fits(Indices used, MatrixXd coefficients, const VectorXd* levels = nullptr) const {
    LinearFits result;
    result.features = std::move(used);
    result.coefficients = std::move(coefficients);
    const Index count = result.coefficients.rows();
    result.centre.resize(count);
    VectorXd lost(count);  // what rounding takes from the centre
    for (Index i = 0; i < count; ++i) {
      const Index j = at(result.features, i);
      const double origin = centring_.origin[j] - shift(j);
      const double centre = origin + centring_.offset[j];
      result.centre[i] = centre * centring_.scale[j];
      lost[i] = ((origin - centre) + centring_.offset[j]) * centring_.scale[j];
    }
    result.levels.resize(result.size());
    result.intercepts.resize(result.size());
    for (Index k = 0; k < result.size(); ++k) {
      const Index target = features() + k % targets();
      const double* w = view(result.coefficients).column(k);
      const double correction = dot(lost.data(), w, count);
      result.levels[k] = levels != nullptr ? (*levels)[k] - correction
                                           : centring_.origin[target] + (centring_.offset[target] - correction);
      result.intercepts[k] = result.levels[k] - dot(result.centre.data(), w, count);
    }
    return result;
  }

 private:
  const TrainingSet& set_;
  bool fit_intercept_;
  Centring centring_;
  VectorXd gaps_;  ///< The row that moves the scatter about the mean to the centring's origin.
  VectorXd norms_;
  VectorXd noise_;
  Indices varying_;
  bool excludes_features_ = false;
  bool is_centred_on_means_ = true;
  Index always_small_ = Index{1024} * 1024;  ///< A dense matrix of this many elements is never too large.
  mutable VectorXd roots_;
  mutable std::unique_ptr<Columns> columns_;
  mutable VectorXd ones_;
  mutable std::unique_ptr<Columns> unweighted_;
};

/// Computes the moments if they will be needed, so that the same pass over the rows also gives the means.
inline void prefer_moments(const TrainingSet& set) {
  if (set.suits_moments()) static_cast<void>(set.raw_moments());
}

/// No range of alphas goes below this, which keeps clear of the denormal numbers.
inline constexpr double least_alpha = 1e-300;

}  // namespace foldwise::detail
