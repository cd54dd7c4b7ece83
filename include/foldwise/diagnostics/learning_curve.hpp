#pragma once

#include <foldwise/detail/curves/nested_subsets.hpp>
#include <foldwise/detail/curves/reference_scores.hpp>
#include <foldwise/detail/search/check_types.hpp>
#include <foldwise/detail/search/search.hpp>
#include <foldwise/diagnostics/curve.hpp>
#include <foldwise/linear/alpha_grid.hpp>

namespace foldwise {

struct LearningCurveOptions {
  /// Ascending numbers of training rows. By default there are `points` of them, evenly spaced up to all.
  std::vector<Index> sizes = {};
  Index points = 10;
  /// Otherwise a subset is the first of a fold's training rows.
  bool shuffle = true;
  std::uint64_t seed = 0;
  /// These three are as in `Options`.
  Numbers weights = {};
  std::uint64_t memory_limit = default_memory_limit;
  ProgressCallback progress = {};
};

namespace detail {

inline Indices checked_sizes(std::string_view caller, const LearningCurveOptions& options,
                             const NestedSubsets& subsets) {
  check_at_least(caller, "points", options.points, 1);
  for (Index i = 0, previous = 0; i < std::ssize(options.sizes); previous = at(options.sizes, i++)) {
    if (at(options.sizes, i) <= previous || at(options.sizes, i) > subsets.largest()) {
      reject(caller, "sizes(", i, ") is ", at(options.sizes, i),
             "; the sizes must ascend, from at least 1 to at most the ", subsets.largest(),
             " training rows that every split has");
    }
  }
  return options.sizes.empty() ? subsets.even_sizes(options.points) : options.sizes;
}

/// The estimator and, if it has a positive alpha, the same with a quarter of it and with four times it. Their fits
/// share a path, so they add little to the cost.
template <class E>
std::vector<E> with_nearby_alphas(const E& estimator) {
  if constexpr (PathEstimator<LastOf<StepsOf<E>>>) {
    const auto& steps = steps_of(estimator);
    const double alpha = last_of(steps).alpha;
    if (alpha > 0 && is_finite(4 * alpha))
      return {estimator, with_alpha(estimator, alpha / 4), with_alpha(estimator, 4 * alpha)};
  }
  return std::vector<E>(1, estimator);
}

/// The folds that were left out of `table`, which has `sizes` splits for each. Throws if one was left out at only some
/// sizes, or at other ones than `earlier` says.
inline LeftOutFolds left_out_at_every_size(const ScoreTable& table, Index sizes, const LeftOutFolds* earlier) {
  LeftOutFolds result{{}, table.left_out().reason};
  for (const Index split : table.left_out().folds) {
    if (split % sizes == 0) result.folds.push_back(split / sizes);
  }
  if (std::ssize(result.folds) * sizes != std::ssize(table.left_out().folds)) result.raise();
  if (earlier != nullptr && earlier->folds != result.folds) (earlier->folds.empty() ? result : *earlier).raise();
  return result;
}

/// Of one candidate, sizes x folds, from a table that has `sizes` splits for each fold.
inline MatrixXd scores_by_size(const ScoreTable& table, Index candidate, Index sizes) {
  const Index candidates = table.scores().rows();
  return to_matrix(
      {&table.scores()(candidate, 0), sizes, table.scores().cols() / sizes, candidates, sizes * candidates});
}

/// `score(splitter, options)` gives the validation and training tables of `with_nearby_alphas` on some splits.
inline LearningCurve assemble_learning_curve(
    const Dataset& data, const Folds& folds, const Scorer& scorer, bool are_labels, const LearningCurveOptions& options,
    Callback<std::vector<ScoreTable>(const NestedSubsets::Splits&, const Options&)> score) {
  const NestedSubsets subsets(data, folds, are_labels, options.shuffle, options.seed);
  const Indices sizes = checked_sizes(data.caller, options, subsets);
  const Index points = std::ssize(sizes);
  // A pooled score is of one size, and too many splits share nothing but memory. Then the sizes go one at a time.
  const Index at_once = scorer.traits().is_pooled || points * folds.count() > RowGroups::most_groups ? 1 : points;
  LearningCurve curve;
  LeftOutFolds left_out;
  std::array<MatrixXd, 2> scores;
  std::array<VectorXd, 2> fold_weights;
  for (Index first = 0; first < points; first += at_once) {
    Options inner{.weights = options.weights, .memory_limit = options.memory_limit};
    if (options.progress) {
      inner.progress = [&](const Progress& part) {
        const Index done = part.done * at_once * folds.count() / part.total;
        return options.progress({first * folds.count() + done, points * folds.count()});
      };
    }
    const std::vector<ScoreTable> tables = score({subsets, slice(sizes, first, at_once)}, inner);
    for (Index side = 0; side < 2; ++side) {
      const ScoreTable& table = at(tables, side);
      if (table.failure(0)) table.failure(0).raise(data.caller);
      const Index columns = table.scores().cols() / at_once;
      at(scores, side).resize(points, columns);
      copy(view(scores_by_size(table, 0, at_once)), view(at(scores, side)).row_range(first, at_once));
      at(fold_weights, side) = to_matrix({table.fold_weights().data(), columns, 1, at_once, 0});
    }
    left_out = left_out_at_every_size(tables.front(), at_once, first > 0 ? &left_out : nullptr);
    curve.metric = tables.front().metric_name();
    if (tables.front().scores().rows() == 1) continue;
    curve.with_smaller_alpha =
        curve_scores(scores_by_size(tables.front(), 1, at_once), fold_weights[0]).mean[at_once - 1];
    curve.with_larger_alpha =
        curve_scores(scores_by_size(tables.front(), 2, at_once), fold_weights[0]).mean[at_once - 1];
  }
  curve.axis = "training rows";
  curve.values = Numbers(std::vector<double>(sizes.begin(), sizes.end()));
  curve.higher_is_better = scorer.traits().higher_is_better;
  curve.validation = curve_scores(std::move(scores[0]), fold_weights[0]);
  curve.training = curve_scores(std::move(scores[1]), fold_weights[1]);
  curve.left_out_folds = left_out.folds;
  const ReferenceScores references{data, scorer, are_labels, left_out};
  curve.baseline = references.baseline(folds, Side::test);
  curve.training_baseline = references.baseline(folds, Side::training);
  std::tie(curve.neighbours, curve.neighbours_baseline) = references.neighbours_and_baseline(folds);
  return curve;
}

}  // namespace detail

/// The training and validation scores of `estimator` on nested subsets of each split's training rows. If it predicts
/// labels, the subsets keep the classes' shares.
template <class E, FeatureData X, DenseData Y, class S, Metric M>
[[nodiscard]] LearningCurve learning_curve(const E& estimator, const X& x, const Y& y, const S& splitter,
                                           const M& metric, const LearningCurveOptions& options = {}) {
  using namespace detail;
  if constexpr (check_types<E, X, Y, S, M>()) {
    constexpr const char* caller = "learning_curve";
    const Options whole_options{.weights = options.weights, .memory_limit = options.memory_limit};
    const Evaluation<E, X, Y> whole(caller, std::vector<E>(1, estimator), x, y, splitter, whole_options);
    const std::vector<Scoring> scorings = whole.scorings(metric, {Side::test, Side::training});
    const bool are_labels =
        scorings.front().scorer->traits().is_for_labels || (!TellsItsKind<E> && whole.predicts_labels());
    LearningCurve curve = assemble_learning_curve(
        whole.data(), whole.folds(), *scorings.front().scorer, are_labels, options,
        [&](const NestedSubsets::Splits& splits, const Options& inner) {
          return Evaluation<E, X, Y>(caller, with_nearby_alphas(estimator), x, y, splits, inner).score(scorings);
        });
    if constexpr (requires(const LastOf<StepsOf<E>>& last, const TrainingSet& set) { last.alpha_range(set); }) {
      // A penalty that flattens the fit may do so at a quarter of its strength too, so the whole path is tried.
      const double training = as_variance(curve, curve.training.mean[curve.values.size() - 1]);
      if (!is_nan(curve.with_smaller_alpha) && training > 0.9 * as_variance(curve, curve.training_baseline)) {
        const VectorXd alphas = alpha_grid(estimator, x, y, {.count = 8, .weights = options.weights});
        std::vector<E> relaxed;
        for (const double alpha : alphas)
          relaxed.push_back(
              with_alpha(estimator, std::min(alpha, std::get<last_index<StepsOf<E>>>(steps_of(estimator)).alpha / 4)));
        const ScoreTable table =
            Evaluation<E, X, Y>(caller, relaxed, x, y, splitter, whole_options).score({scorings.data(), 1}).front();
        curve.with_smaller_alpha =
            table.means()[table.choose(caller, Selection::best, [](Index, Index) { return false; })];
      }
    }
    curve.is_tuned =
        requires(const LastOf<StepsOf<ModelOf<E, FeaturesOf<X>, TargetsOf<Y>>>>& model) { model.search(); };
    return curve;
  } else {
    return {};
  }
}

/// With the default metric.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] LearningCurve learning_curve(const E& estimator, const X& x, const Y& y, const S& splitter,
                                           const LearningCurveOptions& options = {}) {
  return learning_curve(estimator, x, y, splitter, detail::DefaultMetric{}, options);
}

}  // namespace foldwise
