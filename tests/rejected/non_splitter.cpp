// Error: foldwise: the splitter needs

#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

void misuse(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  const int folds = 5;
  fw::cross_validate(fw::Ridge{}, X, y, folds);
}
