#include <foldwise/detail/base/messages.hpp>
#include <foldwise/diagnostics/bias_variance_result.hpp>

namespace foldwise {

FOLDWISE_ENTRY BiasVariance::BiasVariance(std::string_view caller, const detail::PredictionSpread& spread,
                                          detail::ConstView targets, const Eigen::VectorXd* weights,
                                          std::optional<double> noise)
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

FOLDWISE_ENTRY double BiasVariance::separate(std::string_view caller, double value) const {
  if (!noise_) detail::reject(caller, "a ", caveat, "; use squared_bias_plus_noise(), or a data generator");
  return value;
}

FOLDWISE_ENTRY std::string BiasVariance::text() const {
  using detail::to_text;
  std::vector<detail::TextRow> rows{{noise_ ? "squared bias" : "squared bias + noise", to_text(systematic_)},
                                    {"variance", to_text(variance_)}};
  if (noise_) rows.push_back({"noise", to_text(*noise_)});
  rows.push_back({"expected error", to_text(expected_error())});
  return detail::format_table(rows, 1) + (noise_ ? "" : detail::join({"A ", caveat, ".\n"}));
}

}  // namespace foldwise
