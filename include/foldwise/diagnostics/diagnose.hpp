#pragma once

#include <foldwise/diagnostics/curve.hpp>
#include <optional>

namespace foldwise {

enum class Verdict : std::uint8_t {
  high_bias,      ///< It fails on the rows that it was fitted to.
  high_variance,  ///< It does much better on those than on others.
  balanced,
};

enum class Remedy : std::uint8_t { more_data, fewer_features, larger_alpha, more_features, smaller_alpha };

inline std::ostream& operator<<(std::ostream& stream, Verdict verdict) {
  constexpr std::array names{"high bias", "high variance", "balanced"};
  return stream << names.at(static_cast<std::size_t>(verdict));
}

inline std::ostream& operator<<(std::ostream& stream, Remedy remedy) {
  constexpr std::array names{"more data", "fewer features", "a larger alpha", "more features", "a smaller alpha"};
  return stream << names.at(static_cast<std::size_t>(remedy));
}

struct DiagnoseOptions {
  /// A score that would do, such as that of the noise. Without it, bias cannot be told from noise.
  std::optional<double> acceptable = {};
};

/// What a learning curve shows at its largest size. It prints as a few sentences.
struct Diagnosis {
  Verdict verdict = Verdict::balanced;
  std::vector<Remedy> remedies;
  std::string metric;
  double training = 0;
  double validation = 0;
  double baseline = 0;  ///< The validation score of ignoring the features.
  double gap = 0;       ///< By how much the validation score is worse than the training score.
  std::optional<double> acceptable;

  friend std::ostream& operator<<(std::ostream& stream, const Diagnosis& found) {
    using detail::to_text;
    stream << "Diagnosis: " << found.verdict << ".\n"
           << found.metric << " is " << to_text(found.training, 3) << " in training and "
           << to_text(found.validation, 3) << " in validation; ignoring the features gives "
           << to_text(found.baseline, 3) << ".\n";
    for (std::size_t i = 0; i < found.remedies.size(); ++i)
      stream << (i == 0 ? "Try " : (i + 1 < found.remedies.size() ? ", " : " or ")) << found.remedies[i];
    if (found.verdict == Verdict::high_bias)
      stream << "; more data will not help" << (found.acceptable ? "" : ". If neither does, the rest is noise");
    return stream << (found.remedies.empty() ? "" : ".\n");
  }
};

namespace detail {

/// A score as a loss that is 0 at best and adds up as a variance does. The best of a rising score is taken to be 1.
inline double as_variance(const Curve& curve, double score) {
  if (curve.higher_is_better) return 1 - score;
  return curve.metric.ends_with(RootMeanSquaredError::name) || curve.metric.ends_with(MeanAbsoluteError::name)
             ? square(score)
             : score;
}

}  // namespace detail

/// Variance is high if the gap is over a quarter of the validation loss, and over a hundredth of the baseline's.
/// Otherwise bias is high if the training loss is over a quarter of the baseline's. Given an acceptable score, a model
/// that reaches it is balanced, and otherwise the greater of the gap and the training loss's excess decides.
[[nodiscard]] inline Diagnosis diagnose(const LearningCurve& curve, const DiagnoseOptions& options = {}) {
  using namespace detail;
  const Index last = curve.values.size() - 1;
  if (last < 0 || curve.training.mean.size() <= last || curve.validation.mean.size() <= last)
    reject("diagnose", "the curve has no scores");
  Diagnosis result{.remedies = {},
                   .metric = curve.metric,
                   .training = curve.training.mean[last],
                   .validation = curve.validation.mean[last],
                   .baseline = curve.baseline,
                   .acceptable = options.acceptable};
  result.gap = (curve.higher_is_better ? -1 : 1) * (result.validation - result.training);
  // Test rows can be harder for any model, as under drift, or with R^2 on small folds. That is not overfitting.
  const double harder = as_variance(curve, curve.baseline) / as_variance(curve, curve.training_baseline);
  const double training = as_variance(curve, result.training) * (std::isfinite(harder) && harder > 0 ? harder : 1);
  const double validation = as_variance(curve, result.validation);
  const double reference = as_variance(curve, options.acceptable.value_or(curve.baseline));
  if (!std::isfinite(training + validation + reference))
    reject("diagnose", "the last scores and the ", options.acceptable ? "acceptable score" : "baseline",
           " must be finite");
  if (!options.acceptable && std::min({training, validation, reference}) < 0)
    reject("diagnose", "the best possible score of this metric is not known, so give an acceptable one");

  const double gap = validation - training;
  if (options.acceptable) {
    if (validation > reference)
      result.verdict = gap > training - reference ? Verdict::high_variance : Verdict::high_bias;
  } else if (gap > validation / 4 && gap > reference / 100) {
    result.verdict = Verdict::high_variance;
  } else if (training > reference / 4) {
    result.verdict = Verdict::high_bias;
  }
  if (result.verdict == Verdict::high_variance)
    result.remedies = {Remedy::more_data, Remedy::fewer_features, Remedy::larger_alpha};
  if (result.verdict == Verdict::high_bias) result.remedies = {Remedy::more_features, Remedy::smaller_alpha};
  return result;
}

}  // namespace foldwise
