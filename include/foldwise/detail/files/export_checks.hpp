#pragma once

#include <foldwise/diagnostics/curve.hpp>
#include <foldwise/linear/regularization_path.hpp>

namespace foldwise::detail {

/// A curve is an aggregate, so a caller may have filled it. Fold scores and deviations may be left empty.
inline void check_curve(std::string_view caller, const Curve& curve) {
  const Index points = curve.values.size();
  if (points == 0) reject(caller, "the curve has no values; it needs at least one");
  const auto check_part = [&](const char* part, const CurveScores& scores) {
    const auto check_size = [&](const char* member, Index rows) {
      if (rows != points) reject(caller, part, member, " has ", rows, " rows for ", points, " values; give one each");
    };
    check_size(".mean", scores.mean.size());
    if (scores.deviation.size() > 0) check_size(".deviation", scores.deviation.size());
    if (scores.standard_error.size() > 0) check_size(".standard_error", scores.standard_error.size());
    if (scores.scores.cols() > 0) check_size(".scores", scores.scores.rows());
  };
  check_part("training", curve.training);
  check_part("validation", curve.validation);
}

inline void check_curve(std::string_view caller, const ValidationCurve& curve) {
  check_curve(caller, static_cast<const Curve&>(curve));
  if (curve.best_index < 0 || curve.best_index >= curve.values.size())
    reject(caller, "best_index is ", curve.best_index, "; it must be from 0 to ", curve.values.size() - 1);
}

/// A path has one column for each alpha, or one for each alpha and class if there are more than two classes.
inline Index columns_per_alpha(std::string_view caller, const RegularizationPath& path) {
  const Index alphas = path.alphas().size();
  const Index columns = path.coefficients().cols();
  if (alphas == 0 || columns == 0 || columns % alphas != 0 || path.intercepts().size() != columns)
    reject(caller, "the path has ", columns, " fits and ", path.intercepts().size(), " intercepts for ", alphas,
           " alphas");
  return columns / alphas;
}

/// Returns the checked `names`, or x0, x1, ... if there are none.
inline std::vector<std::string> feature_names_of(std::string_view caller, const RegularizationPath& path,
                                                 const std::vector<std::string>& names) {
  const Index features = path.coefficients().rows();
  if (names.empty()) return numbered_names(features);
  check_names(caller, names, features);
  return names;
}

}  // namespace foldwise::detail
