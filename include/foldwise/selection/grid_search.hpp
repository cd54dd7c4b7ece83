#pragma once

#include <foldwise/detail/search/search_among.hpp>
#include <foldwise/selection/grid.hpp>

namespace foldwise {

/// Cross-validates every candidate on the same splits, chooses one, and refits it on all rows. `candidates` is a
/// `Grid`, any sized range of estimators, or `AlphaCandidates`. A candidate that does not converge, or whose score is
/// not finite, cannot win. Of a tuple of metrics, the first chooses.
template <detail::Searchable Candidates, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto grid_search(Candidates&& candidates, const X& x, const Y& y, const S& splitter, const M& metric,
                               const Options& options = {}) {
  const detail::SearchRequest request{"grid_search", detail::context_from(options), options.selection,
                                      options.progress};
  if constexpr (!std::ranges::sized_range<Candidates>) {
    if constexpr (detail::check_types<decltype(candidates.estimator), X, Y, S, M>())
      return detail::search_extending_alphas(request, candidates, x, y, splitter, metric);
  } else if constexpr (detail::check_types<std::ranges::range_value_t<Candidates>, X, Y, S, M>()) {
    return detail::search_among(request, candidates, detail::listed(request.caller, candidates), x, y, splitter,
                                metric);
  }
}

/// With the default metric: `log_loss` if the models give probabilities, `zero_one_loss` if they give only labels, and
/// otherwise `mean_squared_error`.
template <detail::Searchable Candidates, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto grid_search(Candidates&& candidates, const X& x, const Y& y, const S& splitter,
                               const Options& options = {}) {
  return grid_search(candidates, x, y, splitter, detail::DefaultCriterion{}, options);
}

}  // namespace foldwise
