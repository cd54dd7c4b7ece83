#include <foldwise/linear/ridge.hpp>

#include <iostream>

int main() {
  const Eigen::MatrixXd X = Eigen::MatrixXd::Random(100, 3);
  const Eigen::VectorXd y = Eigen::VectorXd::Random(100);
  const Eigen::VectorXd predictions = foldwise::Ridge{.alpha = 1.0}.fit(X, y).predict(X);
  std::cout << predictions(0) << '\n';
}
