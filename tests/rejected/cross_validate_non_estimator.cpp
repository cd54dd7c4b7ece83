// Error: foldwise: the estimator needs

#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

struct WithoutFit {};

void misuse(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) { fw::cross_validate(WithoutFit{}, X, y, fw::KFold{}); }
