#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/search/metric_checks.hpp>
#include <foldwise/detail/search/residual_squares.hpp>
#include <foldwise/detail/search/sheets.hpp>
#include <foldwise/detail/streaming/moment_scores.hpp>

namespace foldwise::detail {

/// Adds up the residuals of all the folds, for a pooled metric of squared errors. Its scores hold them until the end.
class PooledSquaresSheet final : public FoldScoreSheet {
 public:
  /// `pooled` has the weight and the total sum of squares of all the test rows.
  PooledSquaresSheet(const Dataset& data, const Folds& folds, Index candidates, const Scorer& scorer,
                     VectorXd fold_weights, SquaredErrors pooled)
      : FoldScoreSheet(data, folds, candidates, scorer, Side::test, std::move(fold_weights)), pooled_(pooled) {}

  bool record_squares(Index candidate, Index fold, std::span<const SquaredErrors> sums) override {
    scores_(candidate, fold) = sums.front().residual;
    return true;
  }

  [[nodiscard]] ScoreTable take_table(const Outcomes& outcomes) override {
    MatrixXd scores(scores_.rows(), 1);
    for (Index c = 0; c < scores.rows(); ++c) {
      pooled_.residual = weighted_sum(folds_.count(), nullptr, [&](Index fold) {
        return takes(fold) && !at(outcomes.failures, c) ? scores_(c, fold) : 0;
      });
      scores(c, 0) = scorer_->score(pooled_);
    }
    return ScoreTable::of(scorer_->traits(), std::move(scores), filled(1, 1), outcomes);
  }

 private:
  SquaredErrors pooled_;
};

FOLDWISE_ENTRY std::vector<ScoreTable> score_moments(const SummarisedData& summarised, const Folds& splits,
                                                     const std::vector<CandidatePath>& paths, Index candidates,
                                                     std::span<const Scoring> scorings, bool thread_safe,
                                                     const ProgressCallback& progress) {
  ProgressMeter meter(progress);
  Dataset data = summarised.data();
  data.meter = &meter;
  const Index p = data.features();
  const auto rows_of = [&](IndexSpan folds) { return SummarisedData::Rows(summarised, {folds.begin(), folds.end()}); };
  VectorXd fold_weights(splits.count());
  for (Index split = 0; split < splits.count(); ++split) {
    const SummarisedData::Rows test = rows_of(splits.test(split));
    fold_weights[split] = test.weight() / to_double(test.size());
    for (const Scoring& scoring : scorings) {
      if (!scoring.scorer->traits().is_pooled) check_fold_size(data.caller, scoring.scorer->traits(), test.size());
    }
  }
  if (sum_of(fold_weights) == 0) reject(data.caller, "the weights of all test rows are zero");
  Scoreboard board(data, splits, candidates);
  for (const Scoring& scoring : scorings) {
    if (scoring.scorer->traits().is_pooled) {
      const MomentSummary all = rows_of(splits.tested()).moments(p).value();
      board.add(std::make_unique<PooledSquaresSheet>(data, splits, candidates, *scoring.scorer, fold_weights,
                                                     SquaredErrors{all.centre.weight, 0, all.scatter.squares(p)}));
    } else {
      board.add(std::make_unique<FoldScoreSheet>(data, splits, candidates, *scoring.scorer, Side::test, fold_weights));
    }
  }

  meter.start(candidates * splits.count());
  const double nanoseconds = to_double(candidates * splits.count()) * (200 + square(to_double(data.columns())));
  parallel_for(splits.count(), thread_safe ? threads_for(splits.count(), nanoseconds) : 1,
               [&](Index split, Index /*worker*/) {
                 if (!board.needs(split)) return;
                 const SummarisedData::Rows train = rows_of(splits.train(split));
                 const MomentSummary moments = rows_of(splits.test(split)).moments(p).value();
                 const MatrixXd factor = rows_of(splits.test(split)).factor(p).value().scatter.values;
                 const auto squares = [&](const LinearFits& fits, Side /*side*/) {
                   ResidualSquares residuals(fits, moments, p);
                   residuals.use_factor(factor, 0);
                   // There are no rows to fall back on, so a sum that has overflowed has to fail its candidate.
                   std::vector<SquaredErrors> sums = residuals.sums();
                   for (SquaredErrors& sum : sums) {
                     if (is_nan(sum.residual)) sum.residual = infinity;
                   }
                   return sums;
                 };
                 const auto no_rows = [&](const LinearFits&, Side) -> MatrixXd {
                   reject(data.caller, "moments cannot score a model with a link");
                 };
                 for (const CandidatePath& path : paths) {
                   TrainingSet set(data, train);
                   solve_and_score(path, set, split, nullptr, board, no_rows, squares);
                 }
               });
  meter.finish();
  return board.take_tables(Method::moments);
}

}  // namespace foldwise::detail
