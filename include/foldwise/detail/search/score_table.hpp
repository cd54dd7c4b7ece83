#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/search/scorer.hpp>
#include <foldwise/selection/options.hpp>

namespace foldwise::detail {

/// The mean of one candidate's scores and their spread, in which each fold counts by its weight.
struct FoldSpread {
  double mean = 0;
  double deviation = 0;       ///< The sample deviation, or 0 if only one fold counts.
  double standard_error = 0;  ///< Of the mean, as if the folds were independent.
  Index folds = 0;            ///< Those with any weight. The scores of the others are ignored.
};

/// `scores` is one row.
FoldSpread spread_over_folds(ConstView scores, const VectorXd& weights);

/// The winner among candidates with these `losses`, of which one is finite. It is the simplest whose loss ties with the
/// least or, under the one-standard-error rule, lies within a standard error of it. Of equally simple ones it is the
/// first. `is_within(loss, bound)` says whether a loss is at most the bound, but for rounding.
Index choose_candidate(const VectorXd& losses, Selection selection, Callback<bool(double, double)> is_within,
                       Callback<bool(Index, Index)> is_simpler, Callback<double(Index)> standard_error);

/// Why a candidate has no score.
struct Failure {
  Index fold = -1;
  std::string reason;
  bool is_convergence = false;

  explicit operator bool() const { return fold >= 0; }

  [[noreturn]] void raise(std::string_view caller, std::string_view context = "") const;
};

/// The folds that count for no candidate, because some classifier could not be fitted on their one class.
struct LeftOutFolds {
  Indices folds;       ///< Ascending.
  std::string reason;  ///< Why the first of them was left out.

  [[nodiscard]] bool contains(Index fold) const { return is_in(folds, fold); }
  [[noreturn]] void raise() const { throw TooFewClasses(reason); }
};

/// A line to print below a result, or nothing.
std::string left_out_note(IndexSpan folds);

/// What a printed table puts beside the winner.
inline const char* winner_mark(Selection selection) {
  return selection == Selection::best ? "<- best" : "<- best by the one-standard-error rule";
}

/// What became of a search's fits, apart from their scores.
struct Outcomes {
  std::vector<Failure> failures;  ///< By candidate: its failure in the earliest fold, if any.
  LeftOutFolds left_out = {};
  Method method = Method::refits;
};

/// The scores of every candidate on every fold by one metric, their means, and the choice among them.
class ScoreTable {
 public:
  /// `scores` are candidates x folds. A candidate whose mean is not finite fails, and all its scores become NaN.
  static ScoreTable of(MetricTraits metric, MatrixXd scores, VectorXd fold_weights, Outcomes outcomes);

  [[nodiscard]] const MetricTraits& metric() const { return metric_; }
  [[nodiscard]] Method method() const { return outcomes_.method; }
  [[nodiscard]] const MatrixXd& scores() const { return scores_; }
  [[nodiscard]] const VectorXd& means() const { return means_; }
  [[nodiscard]] const VectorXd& fold_weights() const { return fold_weights_; }
  [[nodiscard]] const LeftOutFolds& left_out() const { return outcomes_.left_out; }
  [[nodiscard]] bool has_standard_errors() const { return spread(0).folds > 1; }

  /// Throws if there is no such candidate.
  [[nodiscard]] const Failure& failure(Index candidate) const;
  [[nodiscard]] double standard_error(std::string_view caller, Index candidate) const;

  /// The mean score with the sign that makes lower better. That of a failed candidate is infinite.
  [[nodiscard]] double loss(Index candidate) const {
    return failure(candidate) ? infinity : (metric_.higher_is_better ? -1 : 1) * means_[candidate];
  }

  /// Throws if every candidate failed.
  [[nodiscard]] Index choose(std::string_view caller, Selection selection,
                             Callback<bool(Index, Index)> is_simpler) const;

  /// Forgets all but the first `count` candidates.
  void keep_candidates(Index count);

 private:
  [[nodiscard]] FoldSpread spread(Index candidate) const {
    return spread_over_folds(view(scores_).row_range(candidate, 1), fold_weights_);
  }

  void average();

  MetricTraits metric_;
  MatrixXd scores_;
  VectorXd fold_weights_;
  VectorXd means_;
  Outcomes outcomes_;
};

/// A row of predictions for each of `Folds::tested()`.
struct FoldPredictions {
  MatrixXd values;
  Indices places;  ///< The rows of `values` that are set: all but those of the folds that were left out.
  LeftOutFolds left_out;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/score_table.ipp>
#endif
