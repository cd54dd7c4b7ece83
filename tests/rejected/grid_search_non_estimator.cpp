// Error: foldwise: the estimator needs

#include <foldwise/foldwise.hpp>
#include <vector>

namespace fw = foldwise;

struct WithoutFit {};

void misuse(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  fw::grid_search(std::vector<WithoutFit>(2), X, y, fw::KFold{});
}
