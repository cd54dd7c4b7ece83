#pragma once

#include <foldwise/detail/base/view.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace foldwise {
namespace detail {

/// The running mean and scatter of the predictions at each of some points.
struct PredictionSpread {
  explicit PredictionSpread(Index points) : counts(filled(points, 0)), means(counts), scatters(counts) {}

  void add(Index point, double prediction) {
    const double step = prediction - means[point];
    means[point] += step / ++counts[point];
    scatters[point] += step * (prediction - means[point]);
  }

  VectorXd counts;
  VectorXd means;
  VectorXd scatters;
};

}  // namespace detail

/// The expected squared error of an estimator on a new observation, as squared bias + variance + noise, each averaged
/// over some points. It prints as a table.
class BiasVariance {
 public:
  /// If `noise` is known, `targets` are free of it. Points with fewer than two predictions are left out.
  BiasVariance(std::string_view caller, const detail::PredictionSpread& spread, detail::ConstView targets,
               const Eigen::VectorXd* weights, std::optional<double> noise);

  /// False for a bootstrap, which sees only noisy targets. Then `squared_bias()` and `noise()` throw.
  [[nodiscard]] bool separates_noise() const { return noise_.has_value(); }

  [[nodiscard]] double squared_bias() const { return separate("BiasVariance::squared_bias", systematic_); }
  [[nodiscard]] double noise() const { return separate("BiasVariance::noise", noise_.value_or(0)); }
  [[nodiscard]] double squared_bias_plus_noise() const { return systematic_ + noise_.value_or(0); }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] double expected_error() const { return squared_bias_plus_noise() + variance_; }

  /// At each point, over the rounds. NaN for a row that a bootstrap predicted less than twice.
  [[nodiscard]] const Eigen::VectorXd& mean_predictions() const& { return means_; }
  [[nodiscard]] Eigen::VectorXd mean_predictions() const&& { return means_; }
  [[nodiscard]] const Eigen::VectorXd& variances() const& { return variances_; }
  [[nodiscard]] Eigen::VectorXd variances() const&& { return variances_; }

  friend std::ostream& operator<<(std::ostream& stream, const BiasVariance& parts) { return stream << parts.text(); }

 private:
  static constexpr const char* caveat = "bootstrap cannot tell bias from noise";

  [[nodiscard]] double separate(std::string_view caller, double value) const;
  [[nodiscard]] std::string text() const;

  Eigen::VectorXd means_;
  Eigen::VectorXd variances_;
  std::optional<double> noise_;
  double systematic_ = 0;  ///< The squared distance from the mean prediction to the targets.
  double variance_ = 0;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/bias_variance_result.ipp>
#endif
