#pragma once

#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise {

/// A fitted `StandardScaler`.
class Standardization {
 public:
  using fast_paths_of = Standardization;

  explicit Standardization(const ColumnSummary& columns, bool with_mean = true);

  /// From the population deviations, with 0 for a constant column.
  Standardization(const Eigen::VectorXd& mean, const Eigen::VectorXd& deviation);

  [[nodiscard]] Index inputs() const { return scale_.size(); }
  /// What is subtracted from each column: zeros without `with_mean`.
  [[nodiscard]] const Eigen::VectorXd& mean() const& { return map_.shift; }
  [[nodiscard]] Eigen::VectorXd mean() const&& { return map_.shift; }
  /// The population deviations, with 1 for a constant column.
  [[nodiscard]] const Eigen::VectorXd& scale() const& { return scale_; }
  [[nodiscard]] Eigen::VectorXd scale() const&& { return scale_; }
  [[nodiscard]] const AffineMap& affine_map() const& { return map_; }
  [[nodiscard]] AffineMap affine_map() const&& { return map_; }

  /// The z-scores, always in double. They are dense, so sparse X is taken only in a pipeline, which centres implicitly.
  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd transform(const X& x) const {
    return apply("StandardScaler::transform", *detail::source_of(x), [this](Index j, double* values, Index count) {
      detail::shift_and_scale(values, -map_.shift[j], map_.scale[j], 0, count);
    });
  }

  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd inverse_transform(const X& z) const {
    return apply("StandardScaler::inverse_transform", *detail::source_of(z),
                 [this](Index j, double* values, Index count) {
                   detail::shift_and_scale(values, 0, scale_[j], map_.shift[j], count);
                 });
  }

  /// Column `j` of the sample whose feature k is `input(k)`.
  template <std::invocable<Index> Input>
  [[nodiscard]] double transform_from(const Input& input, Index j) const {
    return (input(j) - map_.shift[j]) * map_.scale[j];
  }

  [[nodiscard]] std::vector<std::string> feature_names(std::vector<std::string> names) const;

 private:
  void set_deviation(Index j, double deviation);

  [[nodiscard]] Eigen::MatrixXd apply(std::string_view caller, const detail::Source& x,
                                      detail::Callback<void(Index, double*, Index)> adjust) const;

  AffineMap map_;
  Eigen::VectorXd scale_;
};

/// Turns each column into z-scores, with the population deviation. A column that was constant in the fit, to within
/// rounding, becomes 0.
struct StandardScaler {
  /// If false, columns are divided by their deviations but not centred, and constant ones stay as they are. An
  /// estimator without an intercept needs that: on centred columns its predictions would average 0.
  bool with_mean = true;

  template <FeatureData X>
  [[nodiscard]] Standardization fit(const X& x) const {
    return fit_source(*detail::source_of(x), nullptr);
  }

  template <FeatureData X>
  [[nodiscard]] Standardization fit(const X& x, const Weights& weights) const {
    return fit_source(*detail::source_of(x), &weights.values);
  }

  /// A bare second argument is the targets, which a scaler ignores.
  template <FeatureData X, DenseData Y, std::same_as<Weights>... W>
  [[nodiscard]] Standardization fit(const X& x, const Y& /*y*/, const W&... weights) const {
    return fit(x, weights...);
  }

  friend bool operator==(const StandardScaler&, const StandardScaler&) = default;

  using fast_paths_of = StandardScaler;
  static constexpr bool treats_columns_apart = true;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] Standardization fit_columns(const ColumnSummary& columns) const {
    return Standardization(columns, with_mean);
  }

 private:
  [[nodiscard]] Standardization fit_source(const detail::Source& x, const Eigen::VectorXd* weights) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/standard_scaler.ipp>
#endif
