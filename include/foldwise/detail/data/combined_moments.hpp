#pragma once

#include <foldwise/detail/data/feature_map.hpp>
#include <foldwise/detail/data/summary.hpp>

namespace foldwise::detail {

/// Whether the combinations are just the `features`, in order.
inline bool are_identity(const std::vector<Combination>& combinations, Index features) {
  Index j = 0;
  return std::ssize(combinations) == features &&
         std::all_of(combinations.begin(), combinations.end(), [&](const Combination& own) {
           return own.terms.size() == 1 && own.terms[0].feature == j++ && own.terms[0].weight == 1 && own.shift == 0 &&
                  own.scale == 1;
         });
}

/// Turns the moments of `features` features and the targets into those of the `combinations` and the targets. The
/// result is empty if the terms of some combination cancel so far that digits would be lost.
inline std::optional<MomentSummary> combine_features(MomentSummary given, Index features,
                                                     std::vector<Combination> combinations) {
  constexpr double least_share = 1e-3;
  for (Index t = features; t < given.columns(); ++t) combinations.push_back({{{t, 1}}});
  MatrixXd& products = given.scatter.values;
  mirror_lower(products);
  MomentSummary result(std::ssize(combinations));
  result.centre.rows = given.centre.rows;
  result.centre.weight = given.centre.weight;
  result.centre.heaviest = given.centre.heaviest;
  VectorXd image(given.columns());  // These are the products of one combination with all the given columns.
  for (Index j = 0; j < result.columns(); ++j) {
    const Combination& own = at(combinations, j);
    set_zero(image);
    double terms = 0;
    for (const auto& [feature, weight] : own.terms) {
      add_scaled(image.data(), weight * own.scale, &products(0, feature), image.size());
      terms += square(weight * own.scale) * products(feature, feature);
      // The later terms are corrections, which the offset holds without rounding them away.
      const bool is_first = feature == own.terms[0].feature;
      result.centre.origin[j] += is_first ? weight * given.centre.origin[feature] : 0;
      result.centre.offset[j] += weight * (is_first ? given.centre.offset[feature] : given.centre.mean(feature));
    }
    result.centre.origin[j] = (result.centre.origin[j] - own.shift) * own.scale;
    result.centre.offset[j] *= own.scale;
    for (Index i = j; i < result.columns(); ++i) {
      double sum = 0;
      for (const auto& [feature, weight] : at(combinations, i).terms) sum += weight * image[feature];
      result.scatter.values(i, j) = sum * at(combinations, i).scale;
    }
    if (!(result.scatter.values(j, j) >= least_share * terms)) return std::nullopt;
  }
  return result;
}

}  // namespace foldwise::detail
