#include <foldwise/foldwise.hpp>

#include <iostream>

namespace fw = foldwise;

int main() {
  const Eigen::MatrixXd X = Eigen::MatrixXd::Random(100, 3);
  const Eigen::VectorXd y = Eigen::VectorXd::Random(100);
  const auto polynomial_ridge = [](int degree, double alpha) {
    return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::StandardScaler{}, fw::Ridge{.alpha = alpha}};
  };
  const fw::Grid grid{polynomial_ridge, fw::Axis{"degree", {1, 2, 3}}, fw::Axis{"alpha", fw::geomspace(1e-3, 1e3, 50)}};
  const auto search = fw::grid_search(grid, X, y, fw::KFold{.folds = 10});
  std::cout << search << search.best_model().predict(X)(0) << '\n';
}
