#pragma once

#include <foldwise/detail/search/check_types.hpp>
#include <foldwise/detail/search/search.hpp>
#include <foldwise/detail/subsets/subset_search.hpp>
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

/// A splitter's splits, made once so that every subset meets the same.
template <class Splits>
struct SameSplits {
  Splits splits;
  RowRelations declared = {};
  [[nodiscard]] const Splits& split(const VectorXd& /*y*/) const { return splits; }
  [[nodiscard]] RowRelations relations(Index /*rows*/) const { return declared; }
};

template <Splitter S>
auto same_splits(const Dataset& data, const S& splitter) {
  const VectorXd y = to_matrix(data.y.column_range(0, 1));
  auto&& splits = splitter.split(y);
  if constexpr (std::same_as<std::remove_cvref_t<decltype(splits)>, Partition>) {
    return SameSplits<Partition>{splits, relations_of(splitter, y.size())};
  } else {
    check_memory(data.caller, "the splits", bytes_of(std::ranges::ssize(splits), y.size()), data.memory_limit);
    SameSplits<std::vector<Split>> result{{}, relations_of(splitter, y.size())};
    for (auto&& split : splits) result.splits.push_back(split);
    return result;
  }
}

/// Empty unless the estimator is `OLS` or `Ridge`, perhaps behind a `StandardScaler`.
template <class E>
std::optional<SubsetFolds::Settings> ridge_settings([[maybe_unused]] const E& estimator) {
  using Steps = StepsOf<E>;
  using Last = LastOf<Steps>;
  constexpr bool scales = std::same_as<Steps, std::tuple<StandardScaler, Last>>;
  if constexpr ((scales || last_index<Steps> == 0) && (std::same_as<Last, OLS> || std::same_as<Last, Ridge>)) {
    const Steps steps = steps_of(estimator);
    SubsetFolds::Settings settings{.fit_intercept = last_of(steps).fit_intercept};
    if constexpr (std::same_as<Last, Ridge>) settings.alpha = last_of(steps).alpha;
    if constexpr (scales) {
      settings.fit_map = [scaler = std::get<0>(steps)](const ColumnSummary& columns) -> AffineMap {
        return scaler.fit_columns(columns).affine_map();
      };
    }
    return settings;
  } else {
    return std::nullopt;
  }
}

/// The least and the greatest size to try.
inline std::pair<Index, Index> subset_sizes(SubsetOrder order, const Dataset& data, const Folds& folds,
                                            const SubsetOptions& options, bool is_linear) {
  const Index d = data.features();
  if (d == 0) reject(data.caller, "X has no columns to choose from");
  const Index least = options.min_features.value_or(is_linear ? 0 : 1);
  if (least < 0 || least > d) reject(data.caller, "min_features is ", least, "; it must be from 0 to ", d);
  Index most = d;
  for (Index fold = 0; order == SubsetOrder::forward && fold < folds.count(); ++fold)
    most = std::min(most, std::max({least, Index{1}, folds.train_size(fold) - 1}));
  most = options.max_features.value_or(most);
  if (most < least) reject(data.caller, "max_features is ", most, "; it must be at least ", least);
  return {least, std::min(most, d)};
}

inline void check_subset_count(const Dataset& data, bool from_moments) {
  const Index limit = from_moments ? 25 : 20;
  if (data.features() <= limit) return;
  reject(data.caller, "X has ", data.features(), " columns, which make 2^", data.features(), " subsets; the limit is ",
         limit, " columns", from_moments ? "" : " when each subset is refitted", "; use forward_selection");
}

/// Borrows `metric`.
template <class X, class Y, class E, class M>
std::unique_ptr<const Scorer> scorer_for(const E& estimator, const M& metric) {
  static_assert(!MetricList<M>::is_tuple, "foldwise: features are selected by one metric, not a tuple");
  std::vector<Scoring> scorings;
  MetricList<M>::append(scorings, metric, Side::test, [&] {
    return ModelOutputs{predicts_labels<FeaturesOf<X>, TargetsOf<Y>>(estimator),
                        gives_probabilities<FeaturesOf<X>, TargetsOf<Y>>(estimator)};
  });
  return std::move(scorings.front().scorer);
}

template <class E, class X, class Y, class S>
auto select_features(SubsetOrder order, const E& estimator, const X& x, const Y& y, const S& splitter,
                     const Scorer& scorer, const SubsetOptions& options) {
  constexpr bool is_linear = Chain<StepsOf<E>>::is_linear;

  const char* caller = order == SubsetOrder::forward ? "forward_selection" : "best_subset";
  const auto source = source_of(x);
  const TargetsOf<Y>& targets = as_targets(y);
  const Dataset data = checked_dataset(caller, source, targets,
                                       {optional_weights(options.weights), options.memory_limit}, AcceptsMissing<E>);
  if (!options.names.empty()) check_names(caller, options.names, x.cols());
  const auto splits = same_splits(data, splitter);
  const Folds folds(caller, splits, to_matrix(data.y.column_range(0, 1)), options.memory_limit);
  const auto [least, most] = subset_sizes(order, data, folds, options, is_linear);
  const auto settings = ridge_settings(estimator);
  const bool from_moments = settings && scorer.traits().takes_squares && data.targets() == 1 &&
                            !folds.is_leave_one_out() &&
                            SubsetFolds::bytes(data, folds, most) <= static_cast<double>(options.memory_limit);
  if (order == SubsetOrder::exhaustive) check_subset_count(data, from_moments);
  data.check_features();
  check_direction(data, folds, scorer);

  const Options common{.weights = options.weights, .memory_limit = options.memory_limit};
  Failures failures(0);
  const auto refit = [&](const Indices& features) -> RefittedSubset {
    const FeaturesOf<X> narrow = take_columns(x, source, features);
    Evaluation<E, FeaturesOf<X>, TargetsOf<Y>> evaluation(
        caller, std::vector<E>(1, for_features(data, estimator, features)), narrow, targets, splits, common);
    const ScoreTable table(evaluation.data(), evaluation.folds(), 1, scorer,
                           [&](Recorder& recorder) { return evaluation.run(recorder); });
    for (const Index fold : table.left_out().folds) failures.leave_out(fold, "");
    const double error = table.counted_folds() > 1 ? table.standard_error(caller, 0) : not_a_number;
    return {{features, table.means()[0], error}, table.failure(0)};
  };
  std::optional<SubsetFolds> moments;
  if (from_moments) {
    static_cast<void>(refit({}));  // rejects whatever cross_validate would
    moments.emplace(data, folds, scorer, *settings, most);
  }

  ProgressMeter meter(options.progress);
  SubsetSearch search(data, scorer, moments ? &*moments : nullptr, refit, ThreadSafe<E>, meter, folds.count());
  auto subsets = order == SubsetOrder::forward ? search.forward(least, most) : search.exhaustive(least, most);
  meter.finish();
  const Index best = search.choose(subsets, options.selection);
  const Indices features = at(subsets, best).features;
  const E winner = for_features(data, estimator, features);
  const RowSelection all_rows(consecutive(data.rows()), folds.relations());
  auto model = fit_estimator(caller, folds.relations().empty() ? winner : for_rows(winner, all_rows),
                             take_columns(x, source, features), targets, data.context());
  return SubsetResult(
      SubsetScores(std::move(subsets), best, options.selection,
                   join({scorer.traits().is_pooled ? "pooled " : "", scorer.traits().name}), options.names,
                   from_moments ? Method::moments : Method::refits, search.refits(), failures.left_out().folds),
      SubsetModel(std::move(model), features, x.cols()));
}

}  // namespace detail

/// Cross-validates every subset of the columns of X on the same splits, chooses one, and refits it on all rows. Ties go
/// to fewer features. X may have 25 columns if the scores come from moments, and otherwise 20.
template <class E, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto best_subset(const E& estimator, const X& x, const Y& y, const S& splitter, const M& metric,
                               const SubsetOptions& options = {}) {
  if constexpr (detail::check_types<E, X, Y, S, M>()) {
    return detail::select_features(detail::SubsetOrder::exhaustive, estimator, x, y, splitter,
                                   *detail::scorer_for<X, Y>(estimator, metric), options);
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
    return detail::select_features(detail::SubsetOrder::forward, estimator, x, y, splitter,
                                   *detail::scorer_for<X, Y>(estimator, metric), options);
  }
}

/// With the default metric.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto forward_selection(const E& estimator, const X& x, const Y& y, const S& splitter,
                                     const SubsetOptions& options = {}) {
  return forward_selection(estimator, x, y, splitter, detail::DefaultCriterion{}, options);
}

}  // namespace foldwise
