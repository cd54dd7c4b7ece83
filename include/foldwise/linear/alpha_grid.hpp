#pragma once

#include <foldwise/core/geomspace.hpp>
#include <foldwise/linear/regularization_path.hpp>
#include <foldwise/solvers/alpha_range.hpp>
#include <optional>

namespace foldwise {

struct AlphaGridOptions {
  Index count = 100;
  /// The last alpha over the first. For l1 penalties the default is 1e-3, or 1e-2 on wide data; for ridge it is what
  /// reaches below the spectrum.
  std::optional<double> min_ratio = {};
  Numbers weights = {};
};

namespace detail {

/// The options are checked before `find_range` reads any data.
inline VectorXd alphas_across(const AlphaGridOptions& options, Callback<AlphaRange()> find_range) {
  constexpr const char* caller = "alpha_grid";
  check_at_least(caller, "count", options.count, 1);
  if (options.min_ratio && !(*options.min_ratio > 0 && *options.min_ratio <= 1))
    reject(caller, "min_ratio is ", *options.min_ratio, "; it must be above 0 and at most 1");
  const AlphaRange range = find_range();
  return geomspace(range.largest, range.largest * options.min_ratio.value_or(range.min_ratio), options.count);
}

}  // namespace detail

/// Descending alphas, with a constant ratio, that span the models which `estimator` can fit to the data.
template <HasPath E, FeatureData X, DenseData Y>
  requires detail::AcceptsTargets<E, Y>
[[nodiscard]] Eigen::VectorXd alpha_grid(const E& estimator, const X& x, const Y& y,
                                         const AlphaGridOptions& options = {}) {
  return detail::alphas_across(options, [&] {
    return detail::with_final_set("alpha_grid", estimator, x, y, detail::optional_weights(options.weights),
                                  [](const auto& last, const TrainingSet& set) { return last.alpha_range(set); });
  });
}

/// Candidates for `Tuned`: `estimator` at each alpha of the `alpha_grid` of whatever rows it is tuned on.
template <HasPath E>
struct AlphaCandidates {
  E estimator = {};
  Index count = 100;
  std::optional<double> min_ratio = {};

  template <FeatureData X, DenseData Y>
  [[nodiscard]] std::vector<E> operator()(const X& x, const Y& y, const Numbers& weights = {}) const {
    detail::StepsOf<E> steps = detail::steps_of(estimator);
    std::vector<E> candidates;
    for (const double alpha : alpha_grid(estimator, x, y, {count, min_ratio, weights})) {
      detail::last_of(steps).alpha = alpha;
      candidates.push_back(std::make_from_tuple<E>(steps));
    }
    return candidates;
  }
};

}  // namespace foldwise
