#pragma once

#include <foldwise/detail/features/mapped_step.hpp>

namespace foldwise {

/// A fitted `MeanImputer` or `MedianImputer`.
class Imputation : public detail::MappedStep {
 public:
  using fast_paths_of = Imputation;
  static constexpr bool keeps_units = true;
  static constexpr bool accepts_missing = true;

  /// The arguments are the accessors' values.
  explicit Imputation(Eigen::VectorXd means, std::vector<Index> indicated = {})
      : Imputation(std::move(means), std::move(indicated), {}, false) {}

  /// What fills the gaps of each column: its mean or, after a `MedianImputer`, its median.
  [[nodiscard]] const Eigen::VectorXd& means() const& { return means_; }
  [[nodiscard]] Eigen::VectorXd means() const&& { return means_; }
  /// The columns, in ascending order, that get an indicator of their gaps.
  [[nodiscard]] std::vector<Index> indicated() const { return indicated_; }

 private:
  friend struct MeanImputer;
  friend struct MedianImputer;

  Imputation(Eigen::VectorXd means, std::vector<Index> indicated, const std::vector<detail::ObservedMean>& training,
             bool is_mean);

  Eigen::VectorXd means_;
  std::vector<Index> indicated_;
};

/// Replaces each NaN by the mean of its column over the training rows, or by 0 if they have no value in it.
struct MeanImputer {
  /// Appends a column of zeros and ones for each column that had gaps in training, with 1 for a gap.
  bool indicators = false;

  /// After X come the targets, which are ignored, and `Weights`. Both are optional.
  template <DenseData X, class... Rest>
    requires detail::TargetsAndWeights<Rest...>
  [[nodiscard]] Imputation fit(const X& x, const Rest&... rest) const {
    return detail::fit_alone("MeanImputer::fit", *this, x, rest...);
  }

  friend bool operator==(const MeanImputer&, const MeanImputer&) = default;

  using fast_paths_of = MeanImputer;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_missing = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] Imputation fit_on(const detail::StepData& data) const;
};

/// The same with the median, which suits skewed columns.
struct MedianImputer {
  bool indicators = false;

  /// After X come the targets, which are ignored, and `Weights`. Both are optional.
  template <DenseData X, class... Rest>
    requires detail::TargetsAndWeights<Rest...>
  [[nodiscard]] Imputation fit(const X& x, const Rest&... rest) const {
    return detail::fit_alone("MedianImputer::fit", *this, x, rest...);
  }

  friend bool operator==(const MedianImputer&, const MedianImputer&) = default;

  using fast_paths_of = MedianImputer;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_missing = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] Imputation fit_on(const detail::StepData& data) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/filled_gaps.ipp>
#endif
