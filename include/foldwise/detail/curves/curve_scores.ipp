#include <foldwise/detail/curves/curve_scores.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY double as_variance(const Curve& curve, double score) {
  if (curve.higher_is_better) return 1 - score;
  return curve.is_in_target_units ? square(score) : score;
}

FOLDWISE_ENTRY CurveScores curve_scores(MatrixXd scores, const VectorXd& fold_weights) {
  const VectorXd blank(scores.rows());
  CurveScores result{std::move(scores), blank, blank, blank};
  for (Index i = 0; i < blank.size(); ++i) {
    const FoldSpread spread = spread_over_folds(view(result.scores).row_range(i, 1), fold_weights);
    result.mean[i] = spread.mean;
    result.deviation[i] = spread.deviation;
    result.standard_error[i] = spread.standard_error;
  }
  return result;
}

FOLDWISE_ENTRY void set_metric(Curve& curve, const MetricTraits& metric) {
  curve.metric = metric.name;
  curve.higher_is_better = metric.higher_is_better;
  curve.is_in_target_units = metric.is_in_target_units;
}

}  // namespace foldwise::detail
