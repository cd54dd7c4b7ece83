#include <foldwise/detail/curves/nested_subsets.hpp>
#include <foldwise/detail/curves/reference_scores.hpp>
#include <foldwise/detail/search/row_groups.hpp>
#include <foldwise/diagnostics/learning_curve.hpp>

namespace foldwise::detail {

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

FOLDWISE_ENTRY LearningCurve assemble_learning_curve(
    const Dataset& data, const Folds& folds, const Scorer& scorer, bool are_labels, const LearningCurveOptions& options,
    Callback<std::vector<ScoreTable>(const Folds&, const ProgressCallback&)> score) {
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
    ProgressCallback progress;
    if (options.progress) {
      progress = [&](const Progress& part) {
        const Index done = part.done * at_once * folds.count() / part.total;
        return options.progress({first * folds.count() + done, points * folds.count()});
      };
    }
    const std::vector<ScoreTable> tables =
        score(folds_of(data, NestedSubsets::Splits{subsets, slice(sizes, first, at_once)}), progress);
    for (Index side = 0; side < 2; ++side) {
      const ScoreTable& table = at(tables, side);
      if (table.failure(0)) table.failure(0).raise(data.caller);
      const Index columns = table.scores().cols() / at_once;
      at(scores, side).resize(points, columns);
      copy(view(scores_by_size(table, 0, at_once)), view(at(scores, side)).row_range(first, at_once));
      at(fold_weights, side) = to_matrix({table.fold_weights().data(), columns, 1, at_once, 0});
    }
    left_out = left_out_at_every_size(tables.front(), at_once, first > 0 ? &left_out : nullptr);

    if (tables.front().scores().rows() == 1) continue;
    curve.with_smaller_alpha =
        curve_scores(scores_by_size(tables.front(), 1, at_once), fold_weights[0]).mean[at_once - 1];
    curve.with_larger_alpha =
        curve_scores(scores_by_size(tables.front(), 2, at_once), fold_weights[0]).mean[at_once - 1];
  }
  curve.axis = "training rows";
  curve.values = Numbers(std::vector<double>(sizes.begin(), sizes.end()));
  set_metric(curve, scorer.traits());
  curve.validation = curve_scores(std::move(scores[0]), fold_weights[0]);
  curve.training = curve_scores(std::move(scores[1]), fold_weights[1]);
  curve.left_out_folds = left_out.folds;
  const ReferenceScores references{data, scorer, are_labels, left_out};
  curve.baseline = references.baseline(folds, Side::test);
  curve.training_baseline = references.baseline(folds, Side::training);
  std::tie(curve.neighbours, curve.neighbours_baseline) = references.neighbours_and_baseline(folds);
  return curve;
}

}  // namespace foldwise::detail
