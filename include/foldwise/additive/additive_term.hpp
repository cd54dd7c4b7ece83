#pragma once

#include <foldwise/core/column.hpp>
#include <foldwise/core/types.hpp>

namespace foldwise {

/// What an additive model has learned about one column.
struct AdditiveTerm {
  enum class Shape : std::uint8_t { smooth, line, category };

  Column column = {};  ///< Its name and, if they were given, the names of its levels.
  Shape shape = Shape::line;
  /// The weight of its penalty, against the summed squared error or twice the summed log loss.
  double penalty = 0;
  /// The effective degrees of freedom: near 0 for a column that tells nothing, and near 1 for a straight line.
  double degrees_of_freedom = 0;
  /// What its features add to the training rows on average. Its curve is given without this.
  double mean_effect = 0;

  /// The knots of a smooth term, or the ends of a line. A category has its codes here, with NaN last.
  std::vector<double> knots = {};
  /// The percentiles of a numeric column, from 0 to 100.
  std::vector<double> rug = {};
  double fill = 0;  ///< A gap in a numeric column counts as this value.
  /// Whether the term has one more feature: for the gaps of a numeric column, or for the rare levels of a category.
  bool has_other = false;
};

}  // namespace foldwise
