#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/view.hpp>
#include <optional>
#include <ostream>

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
               const Eigen::VectorXd* weights, std::optional<double> noise)
      : means_(detail::filled(targets.rows, detail::not_a_number)), variances_(means_), noise_(noise) {
    double total = 0;
    for (Index i = 0; i < targets.rows; ++i) {
      if (spread.counts[i] < 2) continue;
      const double weight = weights != nullptr ? (*weights)[i] : 1;
      means_[i] = spread.means[i];
      variances_[i] = spread.scatters[i] / (spread.counts[i] - 1);
      // The mean of finitely many predictions has a variance of its own, which is no part of the bias.
      systematic_ += weight * (detail::square(means_[i] - targets(i, 0)) - variances_[i] / spread.counts[i]);
      variance_ += weight * variances_[i];
      total += weight;
    }
    if (total == 0) detail::reject(caller, "no row was left out of two resamples; raise rounds");
    systematic_ = std::max(systematic_ / total, 0.0);
    variance_ /= total;
  }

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

  [[nodiscard]] double separate(std::string_view caller, double value) const {
    if (!noise_) detail::reject(caller, "a ", caveat, "; use squared_bias_plus_noise(), or a data generator");
    return value;
  }

  [[nodiscard]] std::string text() const {
    using detail::to_text;
    std::vector<detail::TextRow> rows{{noise_ ? "squared bias" : "squared bias + noise", to_text(systematic_)},
                                      {"variance", to_text(variance_)}};
    if (noise_) rows.push_back({"noise", to_text(*noise_)});
    rows.push_back({"expected error", to_text(expected_error())});
    return detail::format_table(rows, 1) + (noise_ ? "" : detail::join({"A ", caveat, ".\n"}));
  }

  Eigen::VectorXd means_;
  Eigen::VectorXd variances_;
  std::optional<double> noise_;
  double systematic_ = 0;  ///< The squared distance from the mean prediction to the targets.
  double variance_ = 0;
};

}  // namespace foldwise
