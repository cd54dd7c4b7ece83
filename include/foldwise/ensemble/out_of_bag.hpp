#pragma once

#include <foldwise/core/types.hpp>

namespace foldwise {

/// How the training rows fared with the members that did not see them. `save` leaves out `rows` and `predictions`.
struct OutOfBag {
  /// Ascending: those that have weight, and that some member's sample left out.
  std::vector<Index> rows = {};
  /// For each of `rows`, those members' mean prediction (a column per target) or mean share of each class.
  Eigen::MatrixXd predictions = {};
  /// The weighted mean squared error over `rows`, or the share of them that are misclassified. 0 if there are none.
  double error = 0;
  /// The number of rows that `error` covers, also where `rows` was left out. A model counts `rows` if this is 0.
  Index scored_rows = 0;
};

}  // namespace foldwise
