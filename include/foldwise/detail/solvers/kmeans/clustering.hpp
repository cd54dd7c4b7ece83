#pragma once

#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

/// The result of k-means.
struct Clustering {
  MatrixXd centroids;  ///< One per column.
  Eigen::VectorXi labels;
  double inertia = infinity;
  Index iterations = 0;
  bool converged = false;
};

}  // namespace foldwise::detail
