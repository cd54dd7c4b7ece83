#pragma once

#include <foldwise/detail/search/alpha_ladder.hpp>
#include <foldwise/detail/search/axes.hpp>
#include <foldwise/detail/search/search.hpp>
#include <foldwise/selection/search_result.hpp>

namespace foldwise::detail {

template <class Candidates>
concept LabelsItself = requires(const Candidates& grid) {
  typename Candidates::Parameters;
  grid.labels(0);
};

/// Plain candidates go by their name or position, and by their alpha if they have one. The winner is at the edge if
/// it is the simplest or the most complex or, where candidates cannot be compared, the first or the last.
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
  if constexpr (PathEstimator<LastOf<StepsOf<E>>>) {
    names.emplace_back(path_parameter_of<LastOf<StepsOf<E>>>().name);
    for (const E& candidate : candidates) alphas.push_back(path_value(candidate));
  } else if constexpr (requires(const LastOf<StepsOf<E>>& last) {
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
  bool has_simpler = false;
  bool has_richer = false;
  for (const E& other : candidates) {
    has_simpler = has_simpler || simpler(other, winner);
    has_richer = has_richer || simpler(winner, other);
  }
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

template <class E>
Index choose_estimator(std::string_view caller, const ScoreTable& table, Selection selection,
                       const std::vector<E>& estimators) {
  return table.choose(caller, selection,
                      [&](Index a, Index b) { return simpler(at(estimators, a), at(estimators, b)); });
}

/// Chooses by the first of `tables`. `estimators` has one for each of `candidates`, which only give their labels, and
/// `refit(number)` gives a model on all rows.
template <class Candidates, class E, class Refit>
auto conclude_search(std::string_view caller, const Candidates& candidates, const std::vector<E>& estimators,
                     std::vector<ScoreTable> tables, Selection selection, const Refit& refit) {
  const Index best = choose_estimator(caller, tables.front(), selection, estimators);
  if constexpr (LabelsItself<Candidates>) {
    return SearchResult(SearchScores(std::move(tables), best, selection, candidates.labels(best)), at(estimators, best),
                        refit(best), candidates.parameters(best));
  } else {
    return SearchResult(SearchScores(std::move(tables), best, selection, label_by_position(estimators, best)),
                        at(estimators, best), refit(best), nullptr);
  }
}

/// What a search chooses among.
template <class Candidates>
concept Searchable = std::ranges::sized_range<Candidates> || MakesLadder<std::remove_cvref_t<Candidates>>;

/// What a search is asked, besides its candidates, data, splitter and metric.
struct SearchRequest {
  std::string_view caller;
  FitContext context;
  Selection selection;
  const ProgressCallback& progress = no_progress;
};

/// A whole search: check the inputs, split them, score the candidates on the folds, choose one, and refit it.
template <class Candidates, class E, class X, class Y, class S, class M>
auto search_among(const SearchRequest& request, const Candidates& candidates, std::vector<E> estimators, const X& x,
                  const Y& y, const S& splitter, const M& metric) {
  const auto inputs = checked_inputs<E>(request.caller, x, y, request.context);
  const Folds folds = folds_of(inputs.data, splitter);
  Search search(std::move(estimators), inputs, folds, request.progress);
  std::vector<ScoreTable> tables = search.score_to_choose(metric);
  return conclude_search(request.caller, candidates, search.candidates(), std::move(tables), request.selection,
                         [&](Index best) { return search.refit(best); });
}

/// The same, but it scores again, with more alphas, for as long as the ladder grows.
template <MakesLadder Candidates, class X, class Y, class S, class M>
auto search_extending_alphas(const SearchRequest& request, const Candidates& candidates, const X& x, const Y& y,
                             const S& splitter, const M& metric) {
  using E = decltype(Candidates::estimator);
  const auto [alphas, probe] = candidates.alphas_and_probe(x, y, request.context);
  const auto inputs = checked_inputs<E>(request.caller, x, y, request.context);
  const Folds folds = folds_of(inputs.data, splitter);
  AlphaLadder ladder(alphas, probe, !candidates.min_ratio);
  while (true) {
    Search search(candidates.at(ladder.to_score()), inputs, folds, request.progress);
    std::vector<ScoreTable> tables = search.score_to_choose(metric);
    if (ladder.grow(tables.front())) continue;
    for (ScoreTable& table : tables) table.keep_candidates(ladder.size());
    const std::vector<E> estimators(search.candidates().begin(), search.candidates().begin() + ladder.size());
    return conclude_search(request.caller, estimators, estimators, std::move(tables), request.selection,
                           [&](Index best) { return search.refit(best); });
  }
}

}  // namespace foldwise::detail
