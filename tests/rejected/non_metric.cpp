// Error: foldwise: the metric needs

#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

void misuse(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  const auto without_predictions = [](const Eigen::VectorXd& truth) { return truth.sum(); };
  fw::cross_validate(fw::Ridge{}, X, y, fw::KFold{}, without_predictions);
}
