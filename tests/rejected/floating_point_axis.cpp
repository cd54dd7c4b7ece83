// Error: foldwise: a floating-point axis

#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

void misuse(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  const auto polynomial = [](int degree) { return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::OLS{}}; };
  fw::grid_search(fw::Grid{polynomial, fw::Axis{"degree", {1.5, 2.5}}}, X, y, fw::KFold{});
}
