#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <filesystem>

namespace benchmarks {

/// A data set as datasets.py writes it. One of `X` and `sparse_X` is empty.
struct Data {
  std::filesystem::path folder;
  Eigen::MatrixXd X;
  Eigen::SparseMatrix<double> sparse_X;
  Eigen::VectorXd y;
  Eigen::VectorXd weights;
  Eigen::VectorXd lasso_alphas;
  Eigen::VectorXd ridge_alphas;
};

Data read_data(const std::filesystem::path& folder);

}  // namespace benchmarks
