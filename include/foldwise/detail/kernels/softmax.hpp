#pragma once

#include <foldwise/detail/base/classes.hpp>
#include <foldwise/detail/base/view.hpp>

// From the scores of a linear classifier to probabilities, labels and losses. With two classes there is one score, the
// log odds of the second; otherwise there is one per class. Nothing here overflows.
namespace foldwise::detail {

/// Arguments of the exponential are clamped to at least this, which keeps the results out of the denormal range.
inline constexpr double least_exponent = -700;

/// x <- exp(x), for x from `least_exponent` to 0, to within two units in the last place.
void exponentiate(double* x, Index size);

/// weights . log(1 + x) for x in [0, 1], as 2 atanh(x / (2 + x)).
double weighted_log1p(const double* x, const double* weights, Index size);

/// Rows x classes.
MatrixXd probabilities_of(ConstView scores);

/// The likeliest label; a tie goes to the lower.
inline int label_of(ConstView scores, Index row, const Classes& classes) {
  if (scores.cols == 1) return classes.label(scores(row, 0) > 0 ? 1 : 0);
  Index best = 0;
  for (Index k = 1; k < scores.cols; ++k) best = scores(row, k) > scores(row, best) ? k : best;
  return classes.label(best);
}

/// Returns the weighted log loss of rows whose classes are at the positions `truth`, and replaces the scores by its
/// derivatives. The true class's probability is never subtracted from 1, so tiny losses keep their digits.
double log_loss_and_slopes(View scores, const double* truth, const double* weights);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/kernels/softmax.ipp>
#endif
