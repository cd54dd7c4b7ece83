#pragma once

#include <foldwise/selection/evaluation.hpp>
#include <foldwise/selection/grid.hpp>
#include <foldwise/selection/search_result.hpp>

namespace foldwise {
namespace detail {

template <class Candidates>
concept LabelsItself = requires(const Candidates& grid) {
  typename Candidates::Parameters;
  grid.labels(0);
};

/// Plain candidates go by their position, and by their alpha if they have one. The edge is that of simplicity where the
/// estimator defines it, and otherwise that of the list.
template <class E>
CandidateLabels label_by_position(const std::vector<E>& candidates, Index best) {
  std::vector<double> alphas;
  if constexpr (requires(const E& estimator) {
                  { estimator.alpha } -> std::convertible_to<double>;
                }) {
    for (const E& candidate : candidates) alphas.push_back(static_cast<double>(candidate.alpha));
  }
  const TextRow names = alphas.empty() ? TextRow{"candidate"} : TextRow{"candidate", "alpha"};
  auto label = [alphas = std::move(alphas)](Index c) {
    return alphas.empty() ? TextRow{join({c})} : TextRow{join({c}), to_text(at(alphas, c))};
  };
  const E& winner = at(candidates, best);
  const bool has_simpler = std::ranges::any_of(candidates, [&](const E& other) { return simpler(other, winner); });
  const bool has_richer = std::ranges::any_of(candidates, [&](const E& other) { return simpler(winner, other); });
  const bool is_edge =
      has_simpler || has_richer ? has_simpler != has_richer : (best == 0) != (best + 1 == std::ssize(candidates));
  return {names, std::move(label), is_edge ? TextRow{"candidate"} : TextRow{}};
}

}  // namespace detail

/// Cross-validates every candidate on the same splits, chooses one, and refits it on all rows. `candidates` is a `Grid`
/// or any sized range of estimators. A candidate that does not converge, or whose score is not finite, cannot win.
template <std::ranges::sized_range Candidates, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto grid_search(Candidates&& candidates, const X& x, const Y& y, const S& splitter, const M& metric,
                               const Options& options = {}) {
  using E = std::ranges::range_value_t<Candidates>;
  if constexpr (detail::check_types<E, X, Y, S, M>()) {
    constexpr const char* caller = "grid_search";
    const Index count = std::ranges::ssize(candidates);
    if (count == 0) detail::reject(caller, "candidates is empty; there must be at least one");
    if (count > detail::most_candidates)
      detail::reject(caller, "there are ", count, " candidates; the limit is ", detail::most_candidates);
    std::vector<E> list;
    list.reserve(detail::to_size(count));
    for (auto&& candidate : candidates) list.push_back(candidate);

    detail::Evaluation<E, X, Y> evaluation(caller, std::move(list), x, y, splitter, options);
    const std::vector<E>& estimators = evaluation.candidates();
    detail::ScoreTable table(evaluation.data(), evaluation.folds(), count,
                             detail::ScorerFor(detail::chosen_metric<E, X, Y>(metric)),
                             [&](detail::Recorder& recorder) { return evaluation.run(recorder); });
    const Index best = table.choose(caller, options.selection, [&](Index a, Index b) {
      return detail::simpler(detail::at(estimators, a), detail::at(estimators, b));
    });
    if constexpr (detail::LabelsItself<std::remove_cvref_t<Candidates>>) {
      return SearchResult(SearchScores(std::move(table), best, candidates.labels(best)), detail::at(estimators, best),
                          evaluation.fit(best), candidates.parameters(best));
    } else {
      return SearchResult(SearchScores(std::move(table), best, detail::label_by_position(estimators, best)),
                          detail::at(estimators, best), evaluation.fit(best), nullptr);
    }
  }
}

/// With the default metric: `zero_one_loss` if the predictions are integers, and otherwise `mean_squared_error`.
template <std::ranges::sized_range Candidates, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto grid_search(Candidates&& candidates, const X& x, const Y& y, const S& splitter,
                               const Options& options = {}) {
  return grid_search(candidates, x, y, splitter, detail::DefaultMetric{}, options);
}

}  // namespace foldwise
