#pragma once

#include <foldwise/core/geomspace.hpp>
#include <foldwise/linear/regularization_path.hpp>

namespace foldwise {

struct AlphaGridOptions {
  Index count = 100;
  /// The last alpha over the first. By default the grid goes on until the penalty hardly affects any column.
  std::optional<double> min_ratio = {};
  Numbers weights = {};
};

/// Descending alphas, with a constant ratio, that span the models which `estimator` can fit to the data.
template <HasPath E, FeatureData X, DenseData Y>
  requires detail::AcceptsTargets<E, Y>
[[nodiscard]] Eigen::VectorXd alpha_grid(const E& estimator, const X& x, const Y& y,
                                         const AlphaGridOptions& options = {}) {
  return detail::alphas_across(options.count, options.min_ratio, [&] {
    return detail::alpha_range_of(estimator, x, y, {.weights = detail::optional_weights(options.weights)});
  });
}

/// Candidates for `Tuned` or `grid_search`: `estimator` at each alpha of the `alpha_grid` of whatever rows it is tuned
/// on. Unless `min_ratio` is given, the search goes on to smaller alphas while they promise a better score.
template <HasPath E>
struct AlphaCandidates {
  E estimator = {};
  Index count = 100;
  std::optional<double> min_ratio = {};

  template <FeatureData X, DenseData Y>
  [[nodiscard]] std::vector<E> operator()(const X& x, const Y& y, const Numbers& weights = {}) const {
    return at(detail::as_span(alpha_grid(estimator, x, y, {count, min_ratio, weights})));
  }

  [[nodiscard]] AlphaCandidates for_rows(const RowSelection& rows) const
    requires detail::HoldsRowData<E>
  {
    return {estimator.for_rows(rows), count, min_ratio};
  }

  // The rest serves searches.

  using fast_paths_of = AlphaCandidates;

  [[nodiscard]] std::vector<E> at(std::span<const double> alphas) const {
    std::vector<E> candidates;
    for (const double alpha : alphas) candidates.push_back(detail::with_path_value(estimator, alpha));
    return candidates;
  }

  template <FeatureData X, DenseData Y>
  [[nodiscard]] std::pair<Eigen::VectorXd, std::optional<double>> alphas_and_probe(
      const X& x, const Y& y, const detail::FitContext& context) const {
    AlphaRange range;
    const Eigen::VectorXd alphas = detail::alphas_across(
        count, min_ratio, [&] { return range = detail::alpha_range_of(estimator, x, y, context); });
    return {alphas, range.probe};
  }
};

}  // namespace foldwise
