#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/source_of.hpp>

namespace foldwise {

/// A fitted `MeanImputer`.
class Imputation {
 public:
  using fast_paths_of = Imputation;
  static constexpr bool keeps_units = true;

  static constexpr bool accepts_missing = true;

  explicit Imputation(Eigen::VectorXd means) : means_(std::move(means)) {
    detail::check_finite("Imputation", "means", means_);
  }

  [[nodiscard]] Index inputs() const { return means_.size(); }
  [[nodiscard]] const Eigen::VectorXd& means() const& { return means_; }
  [[nodiscard]] Eigen::VectorXd means() const&& { return means_; }

  /// Always in double.
  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd transform(const X& x) const {
    return fill_in(*detail::source_of(x));
  }

  /// Column `j` of the sample whose feature k is `input(k)`.
  template <std::invocable<Index> Input>
  [[nodiscard]] double transform_from(const Input& input, Index j) const {
    const double value = input(j);
    return detail::is_nan(value) ? means_[j] : value;
  }

  [[nodiscard]] std::vector<std::string> feature_names(std::vector<std::string> names) const {
    detail::check_names("MeanImputer::feature_names", names, inputs());
    return names;
  }

 private:
  [[nodiscard]] Eigen::MatrixXd fill_in(const detail::Source& x) const;

  Eigen::VectorXd means_;
};

/// Replaces each NaN by the mean of its column over the training rows, or by 0 if they have no value in it. As the
/// first step of a pipeline, it lets X have missing values in every fit and search.
struct MeanImputer {
  template <DenseData X>
  [[nodiscard]] Imputation fit(const X& x) const {
    return fit_source(*detail::source_of(x), nullptr);
  }

  template <DenseData X>
  [[nodiscard]] Imputation fit(const X& x, const Weights& weights) const {
    return fit_source(*detail::source_of(x), &weights.values);
  }

  /// A bare second argument is the targets, which an imputer ignores.
  template <DenseData X, DenseData Y, std::same_as<Weights>... W>
  [[nodiscard]] Imputation fit(const X& x, const Y& /*y*/, const W&... weights) const {
    return fit(x, weights...);
  }

  friend bool operator==(const MeanImputer&, const MeanImputer&) = default;

  using fast_paths_of = MeanImputer;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_missing = true;
  static constexpr bool accepts_multiple_targets = true;

 private:
  static Imputation fit_source(const detail::Source& x, const Eigen::VectorXd* weights);
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/mean_imputer.ipp>
#endif
