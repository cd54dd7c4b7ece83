#pragma once

#include <foldwise/detail/search/search.hpp>
#include <foldwise/detail/subsets/ridge_settings.hpp>
#include <foldwise/diagnostics/subset_result.hpp>
#include <foldwise/linear/ols.hpp>
#include <foldwise/linear/ridge.hpp>
#include <foldwise/preprocessing/standard_scaler.hpp>

namespace foldwise {

struct SubsetOptions {
  /// One per row; empty for none. They act as in `Options`.
  Numbers weights = {};
  Selection selection = Selection::best;
  /// By default 0 for linear estimators, which then fit only an intercept, and 1 for any other.
  std::optional<Index> min_features = {};
  /// By default all of them, except that forward selection stays below the number of training rows.
  std::optional<Index> max_features = {};
  /// One per column of X, for the table. The default is x0, x1, ...
  std::vector<std::string> names = {};
  std::uint64_t memory_limit = default_memory_limit;
  ProgressCallback progress = {};
};

namespace detail {

enum class SubsetOrder : std::uint8_t { exhaustive, forward };

/// An estimator as a search over subsets sees it.
struct SubsetEstimator {
  bool is_linear;
  bool thread_safe;
  std::optional<RidgeSettings> as_ridge;
  /// Cross-validates it on some of the columns.
  Callback<ScoreTable(const Indices&)> score;
};

/// Scores the subsets, and chooses one.
SubsetScores score_subsets(SubsetOrder order, const Dataset& data, const Folds& folds, const Scorer& scorer,
                           const SubsetEstimator& estimator, const SubsetOptions& options);

template <class E, class X, class Y, class S, class M>
auto select_features(SubsetOrder order, const E& estimator, const X& x, const Y& y, const S& splitter, const M& metric,
                     const SubsetOptions& options) {
  static_assert(!MetricList<M>::is_tuple, "foldwise: features are selected by one metric, not a tuple");
  const char* caller = order == SubsetOrder::forward ? "forward_selection" : "best_subset";
  const std::vector<Scoring> scorings = scorings_for<X, Y>(caller, std::vector<E>(1, estimator), metric);
  const auto inputs = checked_inputs<E>(caller, x, y, context_from(options));
  const Dataset& data = inputs.data;
  if (!options.names.empty()) check_names(caller, options.names, x.cols());
  const Folds folds = folds_of(data, splitter);
  const Indices rows = consecutive(data.rows());
  const auto score = [&](const Indices& features) {
    const FeaturesOf<X> columns = take_block(x, *data.x, rows, features);
    const auto narrow = checked_inputs<E>(caller, columns, inputs.y, data.context());
    return Search(std::vector<E>(1, for_features(data, estimator, features)), narrow, folds).score(scorings).front();
  };
  SubsetScores scores = score_subsets(order, data, folds, *scorings.front().scorer,
                                      {Chain<StepsOf<E>>::is_linear && Chain<StepsOf<E>>::has_fixed_features,
                                       ThreadSafe<E>, ridge_settings(estimator), score},
                                      options);
  const Indices features = scores.best_features();
  auto model = fit_on_all_rows(for_features(data, estimator, features), take_block(x, *data.x, rows, features),
                               inputs.y, data, folds);
  return SubsetResult(std::move(scores), SubsetModel(std::move(model), features, x.cols()));
}

}  // namespace detail

/// Cross-validates every subset of the columns of X on the same splits, chooses one, and refits it on all rows. Ties go
/// to fewer features. X may have 25 columns if the scores come from moments, and otherwise 20.
template <class E, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto best_subset(const E& estimator, const X& x, const Y& y, const S& splitter, const M& metric,
                               const SubsetOptions& options = {}) {
  if constexpr (detail::check_types<E, X, Y, S, M>()) {
    return detail::select_features(detail::SubsetOrder::exhaustive, estimator, x, y, splitter, metric, options);
  }
}

/// With the default metric of `grid_search`.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto best_subset(const E& estimator, const X& x, const Y& y, const S& splitter,
                               const SubsetOptions& options = {}) {
  return best_subset(estimator, x, y, splitter, detail::DefaultCriterion{}, options);
}

/// Starts from no features, and adds at each step the one that gives the best cross-validated score. Chooses among the
/// subsets on that path as `best_subset` does.
template <class E, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto forward_selection(const E& estimator, const X& x, const Y& y, const S& splitter, const M& metric,
                                     const SubsetOptions& options = {}) {
  if constexpr (detail::check_types<E, X, Y, S, M>()) {
    return detail::select_features(detail::SubsetOrder::forward, estimator, x, y, splitter, metric, options);
  }
}

/// With the default metric.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto forward_selection(const E& estimator, const X& x, const Y& y, const S& splitter,
                                     const SubsetOptions& options = {}) {
  return forward_selection(estimator, x, y, splitter, detail::DefaultCriterion{}, options);
}

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/subsets/feature_selection.ipp>
#endif
