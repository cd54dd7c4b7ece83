#pragma once

#include <foldwise/detail/solvers/lasso/penalty.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Returns `AlphaRange::probe` for a range that ends at `least`. It is 0 only for a small problem, because an
/// unpenalised fit may take a second, slower pass over the rows. There is no probe with fewer than `rows_per_feature`,
/// nor for a large sparse X.
inline std::optional<double> probe_below(double least, const CentredProblem& problem, Index rows_per_feature) {
  const Index p = std::ssize(problem.varying());
  if (problem.rows() <= rows_per_feature * (p + 2)) return std::nullopt;
  constexpr double cheap_work = 1e9;  // multiply-adds
  if (to_double(problem.rows()) * square(to_double(p * rows_per_feature)) <= cheap_work) return 0;
  constexpr Index most_sparse_features = 1000;
  return problem.set().suits_moments() || p <= most_sparse_features ? std::optional(least / 1000) : std::nullopt;
}

/// Returns the alpha at which the first penalised coefficient leaves zero, given the `steepness` of the loss along
/// each.
inline double first_entry(const CentredProblem& problem, const ElasticNetPenalty& penalty,
                          Callback<double(Index)> steepness) {
  double alpha = 0;
  for (const Index j : problem.varying())
    alpha = penalty.l1(j) > 0 ? std::max(alpha, steepness(j) / penalty.l1(j)) : alpha;
  return alpha;
}

/// How the lengths of the penalised columns compare with their penalties at an alpha of 1. Of more columns than rows,
/// the shortest do not count: the others fit every row before those could enter.
struct ColumnScales {
  ColumnScales(const CentredProblem& problem, const ElasticNetPenalty& penalty) {
    std::vector<double> per_l1;
    std::vector<double> per_ridge;
    for (const Index j : problem.varying()) {
      if (penalty.l1(j) > 0) per_l1.push_back(problem.norms()[j] / penalty.l1(j));
      if (penalty.l2(j) == 0) continue;
      per_ridge.push_back(square(problem.norms()[j]) / penalty.l2(j));
      ridge_sum += per_ridge.back();
    }
    const auto least_that_counts = [&](std::vector<double>& values) {
      const auto place = values.end() - std::min(std::ssize(values), problem.rows());
      std::nth_element(values.begin(), place, values.end());
      return values.empty() ? infinity : *place;
    };
    least_l1 = least_that_counts(per_l1);
    least_ridge = least_that_counts(per_ridge);
  }

  double least_l1 = infinity;     ///< The least length per unit of l1 penalty.
  double least_ridge = infinity;  ///< The least squared length per unit of ridge.
  double ridge_sum = 0;           ///< The sum of those.
};

/// Returns the range of alphas for a penalty with an l1 part. It runs from the first entry down by the customary ratio,
/// or further if the penalty would still weigh on the shortest column there. `curvature` is the loss's second
/// derivative at the intercept-only model.
inline AlphaRange l1_alpha_range(const CentredProblem& problem, const ElasticNetPenalty& penalty, double curvature,
                                 Callback<double(Index)> steepness) {
  // Columns whose lengths differ by less than this factor keep the customary ratio.
  constexpr double leeway = 10;
  // Below this, the first entry lies far beyond the alpha at which the ridge has made the fit flat.
  constexpr double least_l1_ratio = 1e-3;
  const double ratio = problem.is_wide() ? 1e-2 : 1e-3;
  const ColumnScales scales(problem, penalty);
  const double entry = first_entry(problem, penalty, steepness);
  const bool is_ridge = penalty.settings().l1_ratio < least_l1_ratio && scales.ridge_sum > 0;
  const double flat = 100 * curvature * scales.ridge_sum;
  const double largest = entry > 0 ? (is_ridge ? std::min(entry, flat) : entry) : (is_ridge ? flat : 1);

  double strongest = 0;  // the greatest correlation of a column of unit length
  for (const Index j : problem.varying()) {
    if (penalty.l1(j) > 0) strongest = std::max(strongest, steepness(j) / problem.norms()[j]);
  }
  double top = std::min(largest, (is_ridge ? 1 : leeway) * curvature * scales.least_ridge);
  if (strongest > 0) top = std::min(top, leeway * strongest * scales.least_l1);
  return {.largest = largest, .least = std::max(ratio * top, std::min(largest, least_alpha))};
}

}  // namespace foldwise::detail
