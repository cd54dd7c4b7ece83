#pragma once

#include <foldwise/diagnostics/curve.hpp>

namespace foldwise {

enum class Verdict : std::uint8_t {
  high_bias,  ///< It fails on the rows that it was fitted to, where another model or an acceptable score shows that it
              ///< need not.
  high_variance,  ///< It does much better on those than on others.
  balanced,
  bias_or_noise,  ///< It fails on those rows, but nothing shows that any model could do better.
};

enum class Remedy : std::uint8_t { more_data, fewer_features, larger_alpha, more_features, smaller_alpha };

std::ostream& operator<<(std::ostream& stream, Verdict verdict);
std::ostream& operator<<(std::ostream& stream, Remedy remedy);

struct DiagnoseOptions {
  /// A score that would do, such as that of the noise. It tells bias from noise.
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

  friend std::ostream& operator<<(std::ostream& stream, const Diagnosis& found);
};

/// Variance is high if the gap is over a quarter of the validation loss, and over a hundredth of the baseline's.
/// Otherwise bias is high if a smaller alpha halves the loss, or if the training loss is over a quarter of the
/// baseline's and the curve knows of a clearly better model. Without such a model, that loss may be bias or noise.
/// Given an acceptable score, a model that reaches it is balanced, and otherwise the greater of the gap and the
/// training loss's excess decides.
[[nodiscard]] Diagnosis diagnose(const LearningCurve& curve, const DiagnoseOptions& options = {});

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/curves/diagnose.ipp>
#endif
