// mlpack's ridge regression, on OpenBLAS and in its own memory order.

#include "../programs/trial.hpp"

#include <mlpack.hpp>

namespace benchmarks {
namespace {

using Ridge = mlpack::LinearRegression<>;
constexpr double alpha = 1.0;

arma::mat samples_as_columns(const Data& data) {
  return arma::mat(data.X.data(), static_cast<arma::uword>(data.X.rows()), static_cast<arma::uword>(data.X.cols())).t();
}

arma::rowvec targets(const Data& data) { return {data.y.data(), static_cast<arma::uword>(data.y.size())}; }

void ridge_fit(const Trial& trial, const Data& data) {
  const arma::mat X = samples_as_columns(data);
  const arma::rowvec y = targets(data);
  trial.time([&] { return Ridge(X, y, alpha); });
}

void ridge_folds(const Trial& trial, const Data& data) {
  const arma::mat X = samples_as_columns(data);
  const arma::rowvec y = targets(data);
  trial.time([&] { return mlpack::KFoldCV<Ridge, mlpack::MSE>(10, X, y).Evaluate(alpha); });
}

Tasks tasks() {
  return {
      {"ridge_fit", ridge_fit},
      {"ridge_folds", ridge_folds},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_program(argc, argv, benchmarks::tasks()); }
