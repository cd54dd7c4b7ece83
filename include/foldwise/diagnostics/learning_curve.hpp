#pragma once

#include <foldwise/diagnostics/curve.hpp>
#include <foldwise/diagnostics/nested_subsets.hpp>
#include <foldwise/selection/evaluation.hpp>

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

/// The prediction that ignores the features: the targets' means, the classes' shares or the commonest class.
inline VectorXd constant_prediction(const Recorder& recorder, IndexSpan rows, bool are_labels) {
  const Dataset& data = recorder.data();
  const VectorXd weights = data.weights_of(rows);
  if (!are_labels && !recorder.wants_probabilities()) {
    VectorXd means = product(view(select_rows(data.y, rows)).transposed(), weights);
    set_scaled(means.data(), 1 / sum_of(weights), means.data(), means.size());
    return means;
  }
  const Classes classes(data.caller, "y", {data.y.data, to_size(data.rows())});
  VectorXd shares = filled(classes.size(), 0);
  for (const Index row : rows) shares[classes.find(data.y(row, 0))] += data.weight(row);
  set_scaled(shares.data(), 1 / sum_of(weights), shares.data(), shares.size());
  return recorder.wants_probabilities() ? shares : filled(1, classes.label(descending_order(as_span(shares)).front()));
}

inline double baseline_score(const Dataset& data, const Folds& folds, const Scorer& scorer, bool are_labels,
                             Side side) {
  const auto run = [&](Recorder& recorder) {
    for (Index fold = 0; fold < folds.count(); ++fold) {
      if (!recorder.takes(fold)) continue;
      const VectorXd constant = constant_prediction(recorder, folds.train(fold), are_labels);
      const ConstView every_row(constant.data(), std::ssize(recorder.scored_rows(fold)), constant.size(), 0, 1);
      recorder.record(consecutive(1), fold, view(to_matrix(every_row)));
    }
    return Method::refits;
  };
  return ScoreTable(data, folds, 1, scorer, run, side).means()[0];
}

/// `score(splitter, options)` gives the validation and training tables of the estimator on some splits.
inline LearningCurve assemble_learning_curve(
    const Dataset& data, const Folds& folds, const Scorer& scorer, bool are_labels, const LearningCurveOptions& options,
    Callback<std::vector<ScoreTable>(const NestedSubsets::Splits&, const Options&)> score) {
  const NestedSubsets subsets(data, folds, are_labels, options.shuffle, options.seed);
  const Indices sizes = checked_sizes(data.caller, options, subsets);
  const Index points = std::ssize(sizes);
  // A pooled score is of one size, and too many splits share nothing but memory. Then the sizes go one at a time.
  const Index at_once = scorer.traits().is_pooled || points * folds.count() > RowGroups::most_groups ? 1 : points;
  LearningCurve curve;
  std::array<MatrixXd, 2> scores;
  std::array<VectorXd, 2> fold_weights;
  for (Index first = 0; first < points; first += at_once) {
    Options inner{.weights = options.weights, .memory_limit = options.memory_limit};
    if (options.progress) {
      inner.progress = [&](const Progress& part) {
        return options.progress({first * folds.count() + part.done, points * folds.count()});
      };
    }
    const std::vector<ScoreTable> tables = score({subsets, slice(sizes, first, at_once)}, inner);
    for (Index side = 0; side < 2; ++side) {
      const ScoreTable& table = at(tables, side);
      if (table.failure(0)) table.failure(0).raise(data.caller);
      const Index columns = table.scores().cols() / at_once;
      at(scores, side).resize(points, columns);
      copy({table.scores().data(), at_once, columns, 1, at_once}, view(at(scores, side)).row_range(first, at_once));
      at(fold_weights, side) = to_matrix({table.fold_weights().data(), columns, 1, at_once, 0});
    }
    curve.metric = tables.front().metric_name();
  }
  curve.axis = "training rows";
  curve.values = Numbers(std::vector<double>(sizes.begin(), sizes.end()));
  curve.higher_is_better = scorer.traits().higher_is_better;
  curve.validation = curve_scores(std::move(scores[0]), fold_weights[0]);
  curve.training = curve_scores(std::move(scores[1]), fold_weights[1]);
  curve.baseline = baseline_score(data, folds, scorer, are_labels, Side::test);
  curve.training_baseline = baseline_score(data, folds, scorer, are_labels, Side::training);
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
    return assemble_learning_curve(
        whole.data(), whole.folds(), *scorings.front().scorer, are_labels, options,
        [&](const NestedSubsets::Splits& splits, const Options& inner) {
          return Evaluation<E, X, Y>(caller, whole.candidates(), x, y, splits, inner).score(scorings);
        });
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
