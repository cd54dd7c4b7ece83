#include <mlpack.hpp>

#include <iostream>

int main() {
  const arma::mat X(3, 100, arma::fill::randu);
  const arma::rowvec y(100, arma::fill::randu);
  arma::rowvec predictions;
  mlpack::LinearRegression<>(X, y, 1.0).Predict(X, predictions);
  std::cout << predictions(0) << '\n';
}
