#pragma once

#include <foldwise/detail/solvers/glm/objective.hpp>

namespace foldwise::detail {

/// Coefficients on some features, with the intercepts in a last row.
struct GlmSolution {
  Indices features;
  MatrixXd values;
};

inline GlmSolution without_zeros(IndexSpan features, ConstView values) {
  GlmSolution result;
  Indices kept;
  for (Index i = 0; i < std::ssize(features); ++i) {
    bool is_zero = true;
    for (Index k = 0; k < values.cols; ++k) is_zero = is_zero && values(i, k) == 0;
    if (is_zero) continue;
    kept.push_back(i);
    result.features.push_back(at(features, i));
  }
  kept.push_back(values.rows - 1);
  result.values = select_rows(values, kept);
  return result;
}

/// A solution as a point of `objective`.
inline VectorXd as_point(const GlmSolution& solution, const GlmObjective& objective) {
  const Indices& features = objective.design().features();
  VectorXd x = filled(objective.size(), 0);
  const View values(x.data(), objective.width(), objective.outputs(), 1, objective.width());
  for (Index i = 0, place = 0; i < std::ssize(solution.features); ++i) {
    while (place < std::ssize(features) && at(features, place) < at(solution.features, i)) ++place;
    if (place == std::ssize(features) || at(features, place) != at(solution.features, i)) continue;
    for (Index k = 0; k < values.cols; ++k) values(place, k) = solution.values(i, k);
  }
  copy(view(solution.values).row_range(solution.values.rows() - 1, 1), values.row_range(values.rows - 1, 1));
  return x;
}

}  // namespace foldwise::detail
