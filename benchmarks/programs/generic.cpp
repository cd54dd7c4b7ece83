// The same calls on other types: float, row-major and sparse matrices, and a user's estimator.

#include "tasks.hpp"

namespace benchmarks {
namespace {

using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Regresses on each column alone. It is cheap, so what is timed is mostly the search around it.
struct MarginalRegression {
  double shrinkage = 1.0;

  struct Model {
    Eigen::VectorXd coefficients;

    Eigen::VectorXd predict(const Eigen::MatrixXd& X) const { return X * coefficients; }
  };

  Model fit(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) const {
    return {shrinkage * (X.transpose() * y).cwiseQuotient(X.colwise().squaredNorm().transpose())};
  }
};

void float_ridge_fit(const Trial& trial, const Data& data) {
  const Eigen::MatrixXf X = data.X.cast<float>();
  const Eigen::VectorXf y = data.y.cast<float>();
  trial.time([&] { return fw::Ridge{}.fit(X, y); });
}

void float_lasso_search(const Trial& trial, const Data& data) {
  const Eigen::MatrixXf X = data.X.cast<float>();
  const Eigen::VectorXf y = data.y.cast<float>();
  time_search(trial, lassos(data), X, y, ten_folds);
}

void row_major_ridge_fit(const Trial& trial, const Data& data) {
  const RowMajorMatrix X = data.X;
  trial.time([&] { return fw::Ridge{}.fit(X, data.y); });
}

void row_major_lasso_search(const Trial& trial, const Data& data) {
  const RowMajorMatrix X = data.X;
  time_search(trial, lassos(data), X, data.y, ten_folds);
}

void sparse_ridge_fit(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::Ridge{}.fit(data.sparse_X, data.y); });
}

void sparse_lasso_path(const Trial& trial, const Data& data) {
  time_path(trial, fw::Lasso{}, data.sparse_X, data.y, data.lasso_alphas);
}

void sparse_lasso_search(const Trial& trial, const Data& data) {
  time_search(trial, lassos(data), data.sparse_X, data.y, ten_folds);
}

void custom_search(const Trial& trial, const Data& data) {
  const auto model = [](double shrinkage) { return MarginalRegression{shrinkage}; };
  const fw::Grid grid{model, fw::Axis{"shrinkage", fw::geomspace(0.1, 1.0, 10)}};
  trial.time([&] { return fw::grid_search(grid, data.X, data.y, fw::KFold{.folds = 5}); });
}

Tasks tasks() {
  return {
      {"float_ridge_fit", float_ridge_fit},         {"float_lasso_search", float_lasso_search},
      {"row_major_ridge_fit", row_major_ridge_fit}, {"row_major_lasso_search", row_major_lasso_search},
      {"sparse_ridge_fit", sparse_ridge_fit},       {"sparse_lasso_path", sparse_lasso_path},
      {"sparse_lasso_search", sparse_lasso_search}, {"custom_search", custom_search},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_foldwise_program(argc, argv, benchmarks::tasks()); }
