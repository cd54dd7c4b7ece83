#pragma once

#include <foldwise/diagnostics/curve.hpp>

namespace foldwise::detail {

/// A score as a loss that is 0 at best and adds up as a variance does. The best of a rising score is taken to be 1.
double as_variance(const Curve& curve, double score);

/// `scores` are points x folds.
CurveScores curve_scores(MatrixXd scores, const VectorXd& fold_weights);
void set_metric(Curve& curve, const MetricTraits& metric);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/curves/curve_scores.ipp>
#endif
