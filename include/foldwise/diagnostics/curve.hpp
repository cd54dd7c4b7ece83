#pragma once

#include <foldwise/detail/search/score_table.hpp>

namespace foldwise {

/// Scores at each point of a curve. A point whose fit failed has NaN.
struct CurveScores {
  Eigen::MatrixXd scores;     ///< Points x folds.
  Eigen::VectorXd mean;       ///< Over the folds.
  Eigen::VectorXd deviation;  ///< The standard deviation over the folds; 0 if there is only one.
                              /// Of the mean, as the one-standard-error rule takes it; 0 if there is one fold.
  Eigen::VectorXd standard_error = {};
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
  /// Whether the scores have the units of y, as absolute errors do, rather than those of a variance.
  bool is_in_target_units = false;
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

}  // namespace foldwise
