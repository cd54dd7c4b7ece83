#pragma once

#include <foldwise/core/types.hpp>
#include <string>

namespace foldwise {

/// Scores at each point of a curve. A point whose fit failed has NaN.
struct CurveScores {
  Eigen::MatrixXd scores;     ///< Points x folds.
  Eigen::VectorXd mean;       ///< Over the folds.
  Eigen::VectorXd deviation;  ///< The standard deviation over the folds; 0 if there is only one.
};

/// Scores on the training rows and on the held-out rows, against one quantity.
struct Curve {
  std::string axis;  ///< The quantity's name.
  Eigen::VectorXd values;
  std::string metric;
  bool higher_is_better = false;
  CurveScores training;
  CurveScores validation;
};

/// Against the values of one parameter, in the caller's order.
struct ValidationCurve : Curve {
  Index best_index = 0;
};

/// Against the number of training rows, which ascends.
struct LearningCurve : Curve {
  /// The validation score of a prediction that ignores the features.
  double baseline = detail::not_a_number;
};

}  // namespace foldwise
