#pragma once

#include <foldwise/detail/search/candidate_path.hpp>
#include <foldwise/detail/search/residual_squares.hpp>
#include <foldwise/detail/search/score_table.hpp>
#include <foldwise/detail/streaming/summarised_rows.hpp>

namespace foldwise::detail {

/// The squared errors of every candidate on every split of summarised data. The splits' "rows" are its folds.
class MomentScores {
 public:
  MomentScores(const SummarisedData& summarised, const Folds& splits, const std::vector<CandidatePath>& families,
               Index candidates, bool thread_safe, const ProgressCallback& progress)
      : summarised_(summarised),
        splits_(splits),
        candidates_(candidates),
        failures_(candidates),
        sizes_(to_size(splits.count())),
        fold_weights_(splits.count()) {
    const Dataset& data = summarised.data();
    check_memory(data.caller, "the scores", 3 * bytes_of(candidates, splits.count()), data.memory_limit);
    sums_.resize(to_size(candidates * splits.count()));
    ProgressMeter meter(progress);
    meter.start(std::ssize(sums_));
    const double nanoseconds = to_double(std::ssize(sums_)) * (200 + square(to_double(data.columns())));
    parallel_for(splits.count(), thread_safe ? threads_for(splits.count(), nanoseconds) : 1,
                 [&](Index split, Index /*worker*/) {
                   score_split(split, families);
                   meter.advance(candidates);
                 });
    if (sum_of(fold_weights_) == 0) reject(data.caller, "the weights of all test rows are zero");
    meter.finish();
  }

  [[nodiscard]] ScoreTable table(const Scorer& scorer) const {
    if (scorer.traits().is_pooled)
      return {scorer.traits(), Method::moments, pooled_scores(scorer), filled(1, 1), failures_.list()};
    MatrixXd scores(candidates_, splits_.count());
    for (Index split = 0; split < scores.cols(); ++split) {
      scorer.check_fold_size(summarised_.data().caller, at(sizes_, split));
      for (Index c = 0; c < candidates_; ++c)
        scores(c, split) = fold_weights_[split] > 0 && !at(failures_.list(), c)
                               ? scorer.score(at(sums_, split * candidates_ + c))
                               : not_a_number;
    }
    return {scorer.traits(), Method::moments, std::move(scores), fold_weights_, failures_.list()};
  }

 private:
  [[nodiscard]] SummarisedData::Rows rows(IndexSpan folds) const { return {summarised_, {folds.begin(), folds.end()}}; }

  void score_split(Index split, const std::vector<CandidatePath>& families) {
    const Index p = summarised_.data().features();
    const SummarisedData::Rows test = rows(splits_.test(split));
    const MomentSummary moments = test.moments(p).value();
    at(sizes_, split) = test.size();
    fold_weights_[split] = moments.centre.weight / to_double(test.size());
    if (test.count() == 0) return;
    const MatrixXd factor = test.factor(p).value().scatter.values;
    const SummarisedData::Rows train = rows(splits_.train(split));
    for (const CandidatePath& family : families) {
      TrainingSet set(summarised_.data(), train);
      const auto fail = [this](Index candidate, const Failure& failure) { failures_.note(candidate, failure); };
      family.solve_fold(set, split, fail, [&](IndexSpan solved, const LinearFits& fits) {
        ResidualSquares squares(fits, moments, p);
        squares.use_factor(factor, 0);
        for (Index k = 0; k < std::ssize(solved); ++k) {
          if (squares.of(k).empty())
            fail(at(solved, k), {split, join({"a prediction in fold ", split, " is not finite"}), false});
          else
            at(sums_, split * candidates_ + at(solved, k)) = squares.of(k).front();
        }
      });
    }
  }

  [[nodiscard]] MatrixXd pooled_scores(const Scorer& scorer) const {
    const Index p = summarised_.data().features();
    const MomentSummary all = rows(splits_.tested()).moments(p).value();
    MatrixXd scores(candidates_, 1);
    for (Index c = 0; c < candidates_; ++c) {
      SquaredErrors total{.weight = all.centre.weight, .residual = 0, .total = all.scatter.squares(p)};
      for (Index split = 0; split < splits_.count(); ++split)
        total.residual += at(sums_, split * candidates_ + c).residual;
      scores(c, 0) = scorer.score(total);
    }
    return scores;
  }

  const SummarisedData& summarised_;
  const Folds& splits_;
  Index candidates_;
  Failures failures_;
  Indices sizes_;
  VectorXd fold_weights_;
  std::vector<SquaredErrors> sums_;  ///< The candidates of each split in turn.
};

}  // namespace foldwise::detail
