#pragma once

#include <Eigen/Core>

namespace foldwise {

struct PredictionIntervals {
  Eigen::VectorXd prediction;
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;
};

}  // namespace foldwise
