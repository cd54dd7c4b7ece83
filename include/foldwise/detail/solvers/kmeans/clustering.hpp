#pragma once

#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

struct Clustering {
  MatrixXd centroids;  ///< Columns.
  Eigen::VectorXi labels;
  double inertia = infinity;
  Index iterations = 0;
  bool converged = false;
};

}  // namespace foldwise::detail
