#pragma once

#include <Eigen/SparseCore>
#include <foldwise/core/types.hpp>
#include <iosfwd>
#include <string>

namespace foldwise {

struct LibsvmOptions {
  /// The number of columns of X, or 0 for as many as the file uses. Give a test file that of its training file.
  Index columns = 0;
  /// Whether the file numbers its columns from 0, as scikit-learn writes them, and not from 1.
  bool zero_based = false;

  static constexpr Index most_columns = 100'000'000;
};

struct SparseProblem {
  Eigen::SparseMatrix<double> X;
  Eigen::VectorXd y;
};

/// Reads a libsvm or SVMlight file, whose lines are a target and then pairs such as `7:0.5` in ascending order of
/// column. It passes over `qid:` pairs, and comments from `#`.
[[nodiscard]] SparseProblem read_libsvm(const std::string& path, const LibsvmOptions& options = {});
[[nodiscard]] SparseProblem read_libsvm(std::istream& stream, const LibsvmOptions& options = {});

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/csv/libsvm.ipp>
#endif
