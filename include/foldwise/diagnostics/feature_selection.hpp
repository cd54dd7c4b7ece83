#pragma once

#include <foldwise/diagnostics/subset_search.hpp>
#include <foldwise/linear/ols.hpp>
#include <foldwise/linear/ridge.hpp>
#include <foldwise/preprocessing/standard_scaler.hpp>
#include <foldwise/selection/evaluation.hpp>
#include <foldwise/selection/score_table.hpp>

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
  [[nodiscard]] const Splits& split(const VectorXd& /*y*/) const { return splits; }
};

template <Splitter S>
auto same_splits(const Dataset& data, const S& splitter) {
  const VectorXd y = to_matrix(data.y.column_range(0, 1));
  auto&& splits = splitter.split(y);
  if constexpr (std::same_as<std::remove_cvref_t<decltype(splits)>, Partition>) {
    return SameSplits<Partition>{splits};
  } else {
    check_memory(data.caller, "the splits", bytes_of(std::ranges::ssize(splits), y.size()), data.memory_limit);
    SameSplits<std::vector<Split>> result;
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
      settings.fit_map = [](const ColumnSummary& columns) -> AffineMap {
        return StandardScaler{}.fit_columns(columns).affine_map();
      };
    }
    return settings;
  } else {
    return std::nullopt;
  }
}

/// The estimator for some of the columns of X: penalty factors follow their features.
template <class E>
E for_features(const Dataset& data, const E& estimator, const Indices& features) {
  using Steps = StepsOf<E>;
  if constexpr (Chain<Steps>::is_linear && !Chain<Steps>::expands &&
                requires(LastOf<Steps> last) { last.penalty_factors = VectorXd(); }) {
    Steps steps = steps_of(estimator);
    auto& factors = last_of(steps).penalty_factors;
    if (factors.size() == 0) return estimator;
    if (factors.size() != data.features())
      reject(data.caller, "penalty_factors has ", factors.size(), " values for ", data.features(), " features");
    factors = select(factors, features);
    return std::make_from_tuple<E>(std::move(steps));
  } else {
    return estimator;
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
  MetricList<M>::append(scorings, metric, Side::test,
                        [&] { return predicts_labels<FeaturesOf<X>, TargetsOf<Y>>(estimator); });
  return std::move(scorings.front().scorer);
}

template <class E, class X, class Y, class S>
auto select_features(SubsetOrder order, const E& estimator, const X& x, const Y& y, const S& splitter,
                     const Scorer& scorer, const SubsetOptions& options) {
  // Floats stay floats, since rank is decided by their precision.
  constexpr bool is_linear = Chain<StepsOf<E>>::is_linear;
  constexpr bool keeps_floats = is_linear && DenseData<X> && std::same_as<typename X::Scalar, float>;
  using Narrow = std::conditional_t<keeps_floats, Eigen::MatrixXf, FeaturesOf<X>>;
  const char* caller = order == SubsetOrder::forward ? "forward_selection" : "best_subset";
  const auto source = source_of(x);
  const TargetsOf<Y>& targets = as_targets(y);
  const Dataset data = checked_dataset(caller, source, targets, optional_weights(options.weights), options.memory_limit,
                                       AcceptsMissing<E>);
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

  const auto columns = [&](const Indices& features) -> Narrow {
    if constexpr (keeps_floats) {
      return take_columns(x, source, features).template cast<float>();
    } else {
      return take_columns(x, source, features);
    }
  };
  const Options common{.weights = options.weights, .memory_limit = options.memory_limit};
  const auto refit = [&](const Indices& features) -> RefittedSubset {
    const Narrow narrow = columns(features);
    Evaluation<E, Narrow, TargetsOf<Y>> evaluation(caller, std::vector<E>(1, for_features(data, estimator, features)),
                                                   narrow, targets, splits, common);
    const ScoreTable table(evaluation.data(), evaluation.folds(), 1, scorer,
                           [&](Recorder& recorder) { return evaluation.run(recorder); });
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
  return SubsetResult(
      SubsetScores(std::move(subsets), best, join({scorer.traits().is_pooled ? "pooled " : "", scorer.traits().name}),
                   options.names, from_moments ? Method::moments : Method::refits, search.refits()),
      SubsetModel(
          fit_estimator(caller, for_features(data, estimator, features), columns(features), targets, data.weights),
          features, x.cols()));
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

/// With the default metric: `zero_one_loss` if the predictions are labels, and otherwise `mean_squared_error`.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto best_subset(const E& estimator, const X& x, const Y& y, const S& splitter,
                               const SubsetOptions& options = {}) {
  return best_subset(estimator, x, y, splitter, detail::DefaultMetric{}, options);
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
  return forward_selection(estimator, x, y, splitter, detail::DefaultMetric{}, options);
}

}  // namespace foldwise
