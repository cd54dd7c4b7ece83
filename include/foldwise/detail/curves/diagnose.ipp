#include <foldwise/detail/curves/curve_scores.hpp>
#include <foldwise/diagnostics/diagnose.hpp>

namespace foldwise {

namespace detail {

/// Whether the scores of other models show that the last validation loss is more than noise. `training` is the last
/// training loss, as it would be on rows like the test rows.
inline bool shows_bias(const LearningCurve& curve, double training, double validation) {
  const double baseline = as_variance(curve, curve.baseline);
  const double relaxed = as_variance(curve, curve.with_smaller_alpha);
  const double neighbours =
      baseline * as_variance(curve, curve.neighbours) / as_variance(curve, curve.neighbours_baseline);
  return relaxed < 0.9 * validation || neighbours < 0.8 * training;
}

/// The remedies for a verdict, without those that the curve shows to be of no use.
inline std::vector<Remedy> remedies_for(Verdict verdict, const LearningCurve& curve) {
  const Index last = curve.values.size() - 1;
  const auto is_worse = [&](double score, double other) {
    return as_variance(curve, score) > as_variance(curve, other);
  };
  const double validation = curve.validation.mean[last];
  std::vector<Remedy> remedies;
  if (verdict == Verdict::high_variance) {
    if (!is_worse(validation, curve.validation.mean[last / 2])) remedies.push_back(Remedy::more_data);
    remedies.push_back(Remedy::fewer_features);
    if (!curve.is_tuned && !is_worse(curve.with_larger_alpha, validation)) remedies.push_back(Remedy::larger_alpha);
  } else if (verdict == Verdict::high_bias) {
    remedies.push_back(Remedy::more_features);
    if (!curve.is_tuned && !is_worse(curve.with_smaller_alpha, validation)) remedies.push_back(Remedy::smaller_alpha);
  }
  return remedies;
}

}  // namespace detail

FOLDWISE_ENTRY std::ostream& operator<<(std::ostream& stream, Verdict verdict) {
  constexpr std::array names{"high bias", "high variance", "balanced", "cannot tell bias from noise"};
  return stream << names.at(static_cast<std::size_t>(verdict));
}

FOLDWISE_ENTRY std::ostream& operator<<(std::ostream& stream, Remedy remedy) {
  constexpr std::array names{"more data", "fewer features", "a larger alpha", "more features", "a smaller alpha"};
  return stream << names.at(static_cast<std::size_t>(remedy));
}

FOLDWISE_ENTRY std::ostream& operator<<(std::ostream& stream, const Diagnosis& found) {
  using detail::to_text;
  stream << "Diagnosis: " << found.verdict << ".\n"
         << found.metric << " is " << to_text(found.training, 3) << " in training and " << to_text(found.validation, 3)
         << " in validation; ignoring the features gives " << to_text(found.baseline, 3) << ".\n";
  for (std::size_t i = 0; i < found.remedies.size(); ++i)
    stream << (i == 0 ? "Try " : (i + 1 < found.remedies.size() ? ", " : " or ")) << found.remedies[i];

  if (found.verdict == Verdict::bias_or_noise)
    stream
        << "No model that was tried does clearly better, so the rest may be noise. An acceptable score would tell.\n";
  return stream << (found.remedies.empty() ? "" : ".\n");
}

FOLDWISE_ENTRY Diagnosis diagnose(const LearningCurve& curve, const DiagnoseOptions& options) {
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
  const double training = as_variance(curve, result.training) * (detail::is_finite(harder) && harder > 0 ? harder : 1);
  const double validation = as_variance(curve, result.validation);
  const double reference = as_variance(curve, options.acceptable.value_or(curve.baseline));
  if (!detail::is_finite(training + validation + reference))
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
  } else if (const double relaxed = as_variance(curve, curve.with_smaller_alpha);
             relaxed < validation / 2 && validation - relaxed > reference / 100) {
    result.verdict = Verdict::high_bias;
  } else if (training > reference / 4) {
    result.verdict = shows_bias(curve, training, validation) ? Verdict::high_bias : Verdict::bias_or_noise;
  }
  result.remedies = remedies_for(result.verdict, curve);
  return result;
}

}  // namespace foldwise
