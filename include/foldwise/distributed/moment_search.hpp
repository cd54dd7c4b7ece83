#pragma once

#include <foldwise/detail/streaming/moment_scores.hpp>
#include <foldwise/linear/alpha_grid.hpp>
#include <foldwise/selection/grid_search.hpp>
#include <foldwise/selection/leave_one_out.hpp>

namespace foldwise {

// The calls that take `FoldMoments` in place of X and y.

/// `OLS`, `Ridge`, `Lasso`, `ElasticNet` or another regression from moments, alone or behind a scaler.
template <class E>
concept FitsFromMoments = detail::Chain<detail::StepsOf<E>>::is_linear && !detail::Chain<detail::StepsOf<E>>::expands &&
                          !detail::IteratesOverRows<detail::LastOf<detail::StepsOf<E>>>;

namespace detail {

template <class E>
ModelOf<E> fit_summarised(const E& estimator, const SummarisedData& summarised) {
  const SummarisedData::Rows rows(summarised);
  TrainingSet set(summarised.data(), rows);
  return fit_chain<VectorXd>(estimator, set);
}

inline void check_no_weights(std::string_view caller, const VectorXd& weights) {
  if (weights.size() > 0) reject(caller, "moments already hold their rows' weights; give them to add()");
}

template <class M>
concept Metrics = MetricList<M>::are_metrics;

}  // namespace detail

/// The model of all the rows.
template <FitsFromMoments E>
[[nodiscard]] ModelOf<E> fit(const E& estimator, const FoldMoments& moments) {
  return detail::fit_summarised(estimator, {"fit", moments});
}

template <FitsFromMoments E>
  requires HasPath<E>
[[nodiscard]] Eigen::VectorXd alpha_grid(const E& estimator, const FoldMoments& moments,
                                         const AlphaGridOptions& options = {}) {
  using namespace detail;
  check_no_weights("alpha_grid", options.weights);
  return alphas_across(options.count, options.min_ratio, [&] {
    const SummarisedData summarised("alpha_grid", moments);
    const SummarisedData::Rows rows(summarised);
    TrainingSet set(summarised.data(), rows);
    const auto& steps = steps_of(estimator);
    fit_map(steps, set);
    return last_of(steps).alpha_range(set);
  });
}

/// `splitter` splits the folds as if they were rows, in the order of their labels: `TimeSeriesSplit` tests days on the
/// days before them. The metrics are those of squared errors.
template <std::ranges::sized_range Candidates, Splitter S, detail::Metrics M>
[[nodiscard]] auto grid_search(Candidates&& candidates, const FoldMoments& moments, const S& splitter, const M& metric,
                               const Options& options = {}) {
  using namespace detail;
  using E = std::ranges::range_value_t<Candidates>;
  static_assert(FitsFromMoments<E>, "foldwise: moments serve only linear regressions, alone or behind a scaler");
  constexpr const char* caller = "grid_search";
  check_no_weights(caller, options.weights);
  std::vector<Scoring> scorings;
  MetricList<M>::append(scorings, metric, Side::test, [] { return ModelOutputs{}; });
  for (const Scoring& scoring : scorings) {
    if (!scoring.scorer->traits().takes_squares)
      reject(caller, "the metric needs the rows; moments give only mean_squared_error, its root and r2_score");
  }
  SummarisedData summarised(caller, moments, options.memory_limit);
  summarised.prepare_for_splits();
  const Index folds = std::ssize(moments.folds());
  if (folds < 2) reject(caller, "the moments have rows in only one fold; a search needs two or more");
  const Folds splits = Folds::of(caller, splitter, filled(folds, 0), options.memory_limit);
  const std::vector<E> estimators = listed(caller, candidates);
  const Index count = std::ssize(estimators);
  std::vector<ScoreTable> tables =
      score_moments(summarised, splits, paths_of(summarised.data(), steps_of_each(estimators), consecutive(count)),
                    count, scorings, ThreadSafe<E>, options.progress);
  return conclude_search(caller, candidates, estimators, std::move(tables), options.selection,
                         [&](Index best) { return fit_summarised(at(estimators, best), summarised); });
}

template <std::ranges::sized_range Candidates, Splitter S>
[[nodiscard]] auto grid_search(Candidates&& candidates, const FoldMoments& moments, const S& splitter,
                               const Options& options = {}) {
  return grid_search(candidates, moments, splitter, mean_squared_error, options);
}

/// Each fold is tested by a model of the others.
template <std::ranges::sized_range Candidates, detail::Metrics M>
[[nodiscard]] auto grid_search(Candidates&& candidates, const FoldMoments& moments, const M& metric,
                               const Options& options = {}) {
  return grid_search(candidates, moments, LeaveOneOut{}, metric, options);
}

template <std::ranges::sized_range Candidates>
[[nodiscard]] auto grid_search(Candidates&& candidates, const FoldMoments& moments, const Options& options = {}) {
  return grid_search(candidates, moments, LeaveOneOut{}, mean_squared_error, options);
}

}  // namespace foldwise
