#pragma once

#include <foldwise/detail/search/failures.hpp>
#include <foldwise/selection/metrics.hpp>
#include <ostream>

namespace foldwise {

/// Scores at each point of a curve. A point whose fit failed has NaN.
struct CurveScores {
  Eigen::MatrixXd scores;     ///< Points x folds.
  Eigen::VectorXd mean;       ///< Over the folds.
  Eigen::VectorXd deviation;  ///< The standard deviation over the folds; 0 if there is only one.
  Eigen::VectorXd standard_error =
      {};  ///< Of the mean, as the one-standard-error rule takes it; 0 if there is one fold.
};

/// Scores on the training rows and on the held-out rows, against one quantity.
struct Curve {
  std::string axis;  ///< The quantity's name.
  Eigen::VectorXd values;
  std::string metric;
  bool higher_is_better = false;
  CurveScores training;
  CurveScores validation;
  /// The folds whose training rows had only one class. They have the score NaN, and do not count.
  std::vector<Index> left_out_folds = {};
};

/// Against the values of one parameter, in the caller's order.
struct ValidationCurve : Curve {
  Index best_index = 0;
};

/// Against the number of training rows, which ascends.
struct LearningCurve : Curve {
  /// The validation and training scores of a prediction that ignores the features.
  double baseline = detail::not_a_number;
  double training_baseline = detail::not_a_number;

  // What `diagnose` knows of other models. NaN means that none was tried.

  /// The last validation score with a quarter of the estimator's alpha, and with four times it. If the fit is nearly
  /// flat, the first is the best of several smaller alphas.
  double with_smaller_alpha = detail::not_a_number;
  double with_larger_alpha = detail::not_a_number;
  /// Whether the estimator chooses its own settings, so that advice on alpha is of no use.
  bool is_tuned = false;
  /// The validation scores, on a sample of the rows, of their nearest neighbours and of ignoring the features.
  double neighbours = detail::not_a_number;
  double neighbours_baseline = detail::not_a_number;
};

namespace detail {

/// Each fold counts by its weight.
inline CurveScores curve_scores(MatrixXd scores, const VectorXd& fold_weights) {
  CurveScores result{std::move(scores), {}, {}};
  const Index folds = fold_weights.size();
  const double counted = weighted_sum(folds, nullptr, [&](Index fold) { return fold_weights[fold] > 0 ? 1.0 : 0.0; });
  result.mean = result.deviation = result.standard_error = filled(result.scores.rows(), 0);
  for (Index i = 0; i < result.mean.size(); ++i) {
    const auto average = [&](const auto& term) {
      return weighted_sum(folds, &fold_weights, term) / sum_of(fold_weights);
    };
    result.mean[i] = average([&](Index fold) { return result.scores(i, fold); });
    const double variance = average([&](Index fold) { return square(result.scores(i, fold) - result.mean[i]); });
    result.deviation[i] = std::sqrt(variance * counted / std::max(1.0, counted - 1));
    result.standard_error[i] = std::sqrt(variance / std::max(1.0, counted - 1));
  }
  return result;
}

}  // namespace detail

/// A table of the means and deviations.
inline std::ostream& operator<<(std::ostream& stream, const Curve& curve) {
  using detail::to_text;
  std::vector<detail::TextRow> rows{{curve.axis, "training", "deviation", "validation", "deviation"}};
  for (Index i = 0; i < curve.values.size(); ++i) {
    rows.push_back({to_text(curve.values[i], 7), to_text(curve.training.mean[i]),
                    to_text(curve.training.deviation[i], 3), to_text(curve.validation.mean[i]),
                    to_text(curve.validation.deviation[i], 3)});
  }
  return stream << detail::format_table(rows) + detail::left_out_note(curve.left_out_folds);
}

namespace detail {

/// A score as a loss that is 0 at best and adds up as a variance does. The best of a rising score is taken to be 1.
inline double as_variance(const Curve& curve, double score) {
  if (curve.higher_is_better) return 1 - score;
  return curve.metric.ends_with(RootMeanSquaredError::name) || curve.metric.ends_with(MeanAbsoluteError::name)
             ? square(score)
             : score;
}

}  // namespace detail

}  // namespace foldwise
