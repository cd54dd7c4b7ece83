#pragma once

#include <foldwise/detail/search/alpha_ladder.hpp>
#include <foldwise/detail/search/check_types.hpp>
#include <foldwise/detail/search/search.hpp>
#include <foldwise/selection/grid.hpp>
#include <foldwise/selection/search_result.hpp>

namespace foldwise {
namespace detail {

template <class Candidates>
concept LabelsItself = requires(const Candidates& grid) {
  typename Candidates::Parameters;
  grid.labels(0);
};

/// Plain candidates go by their name or position, and by their alpha if they have one. The edge is that of simplicity
/// where the estimator defines it, and otherwise that of the list.
template <class E>
CandidateLabels label_by_position(const std::vector<E>& candidates, Index best) {
  TextRow names{"candidate"};
  TextRow titles;
  std::vector<double> alphas;
  if constexpr (requires(const E& estimator) {
                  { estimator.name() } -> std::convertible_to<std::string>;
                }) {
    for (const E& candidate : candidates) titles.emplace_back(candidate.name());
  }
  if constexpr (requires(const LastOf<StepsOf<E>>& last) {
                  { last.alpha } -> std::convertible_to<double>;
                }) {
    names.emplace_back("alpha");
    for (const E& candidate : candidates) {
      const auto& steps = steps_of(candidate);
      alphas.push_back(static_cast<double>(last_of(steps).alpha));
    }
  }
  auto label = [titles = std::move(titles), alphas](Index c, NumberFormat format) {
    TextRow row{titles.empty() || at(titles, c).empty() ? join({c}) : at(titles, c)};
    if (!alphas.empty()) row.push_back(format(at(alphas, c)));
    return row;
  };
  const E& winner = at(candidates, best);
  const bool has_simpler = std::ranges::any_of(candidates, [&](const E& other) { return simpler(other, winner); });
  const bool has_richer = std::ranges::any_of(candidates, [&](const E& other) { return simpler(winner, other); });
  const bool is_edge = has_simpler || has_richer
                           ? has_simpler != has_richer
                           : !HidesChains<E> && (best == 0) != (best + 1 == std::ssize(candidates));
  return {names, std::move(label), is_edge ? TextRow{"candidate"} : TextRow{}, alphas};
}

template <class Candidates>
auto listed(std::string_view caller, Candidates& candidates) {
  const Index count = std::ranges::ssize(candidates);
  if (count == 0) reject(caller, "candidates is empty; there must be at least one");
  if (count > most_candidates)
    reject(caller, "there are ", count, " candidates; the limit is ", most_candidates,
           ", so search a Grid's sample(count)");
  std::vector<std::ranges::range_value_t<Candidates>> list;
  list.reserve(to_size(count));
  for (auto&& candidate : candidates) list.push_back(candidate);
  return list;
}

/// Chooses by the first of `tables`. `estimators` has one for each of `candidates`, which only give their labels, and
/// `refit(number)` gives a model on all rows.
template <class Candidates, class E, class Refit>
auto conclude_search(std::string_view caller, const Candidates& candidates, const std::vector<E>& estimators,
                     std::vector<ScoreTable> tables, Selection selection, const Refit& refit) {
  const Index best = tables.front().choose(
      caller, selection, [&](Index a, Index b) { return simpler(at(estimators, a), at(estimators, b)); });
  if constexpr (LabelsItself<Candidates>) {
    return SearchResult(SearchScores(std::move(tables), best, selection, candidates.labels(best)), at(estimators, best),
                        refit(best), candidates.parameters(best));
  } else {
    return SearchResult(SearchScores(std::move(tables), best, selection, label_by_position(estimators, best)),
                        at(estimators, best), refit(best), nullptr);
  }
}

template <class Candidates, class E, class X, class Y, class S, class M>
auto search_among(std::string_view caller, const Candidates& candidates, std::vector<E> estimators, const X& x,
                  const Y& y, const S& splitter, const M& metric, const Options& options) {
  Evaluation<E, X, Y> evaluation(caller, std::move(estimators), x, y, splitter, options);
  return conclude_search(caller, candidates, evaluation.candidates(), evaluation.score_to_choose(metric),
                         options.selection, [&](Index best) { return evaluation.fit(best); });
}

/// Searches again, with more alphas, for as long as the ladder grows.
template <MakesLadder Candidates, class X, class Y, class S, class M>
auto search_down_ladder(std::string_view caller, const Candidates& candidates, const X& x, const Y& y,
                        const S& splitter, const M& metric, const Options& options) {
  using E = decltype(Candidates::estimator);
  const auto [alphas, probe] =
      candidates.alphas_and_probe(x, y, {optional_weights(options.weights), options.memory_limit});
  AlphaLadder ladder(alphas, probe, !candidates.min_ratio);
  while (true) {
    Evaluation<E, X, Y> evaluation(caller, candidates.at(ladder.to_score()), x, y, splitter, options);
    std::vector<ScoreTable> tables = evaluation.score_to_choose(metric);
    if (ladder.grow(tables.front())) continue;
    for (ScoreTable& table : tables) table.keep_candidates(ladder.size());
    const std::vector<E> estimators(evaluation.candidates().begin(), evaluation.candidates().begin() + ladder.size());
    return conclude_search(caller, estimators, estimators, std::move(tables), options.selection,
                           [&](Index best) { return evaluation.fit(best); });
  }
}

/// What a search chooses among.
template <class Candidates>
concept Searchable = std::ranges::sized_range<Candidates> || MakesLadder<std::remove_cvref_t<Candidates>>;

}  // namespace detail

/// Cross-validates every candidate on the same splits, chooses one, and refits it on all rows. `candidates` is a
/// `Grid`, any sized range of estimators, or `AlphaCandidates`. A candidate that does not converge, or whose score is
/// not finite, cannot win. Of a tuple of metrics, the first chooses.
template <detail::Searchable Candidates, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto grid_search(Candidates&& candidates, const X& x, const Y& y, const S& splitter, const M& metric,
                               const Options& options = {}) {
  constexpr const char* caller = "grid_search";
  if constexpr (!std::ranges::sized_range<Candidates>) {
    if constexpr (detail::check_types<decltype(candidates.estimator), X, Y, S, M>())
      return detail::search_down_ladder(caller, candidates, x, y, splitter, metric, options);
  } else if constexpr (detail::check_types<std::ranges::range_value_t<Candidates>, X, Y, S, M>()) {
    return detail::search_among(caller, candidates, detail::listed(caller, candidates), x, y, splitter, metric,
                                options);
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
