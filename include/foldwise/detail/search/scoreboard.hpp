#pragma once

#include <foldwise/detail/search/score_table.hpp>

namespace foldwise::detail {

class Sheet;

/// Scores the models that a search fits on its folds, by any number of metrics, and notes which fits failed. Every
/// method reports here, from any thread. It borrows the data, the folds and the scorers.
class Scoreboard {
 public:
  /// `outputs(positions, side, classes)` has a row for each scored row, and columns for each of some candidates in
  /// turn: the predictions of the targets or, if `classes` is not null, the probabilities of those.
  using Outputs = Callback<MatrixXd(IndexSpan, Side, const Classes*)>;
  /// `squares(side)` has each candidate's sums for each target, or nothing. An unreliable residual is NaN.
  using Squares = Callback<std::vector<SquaredErrors>(Side)>;

  Scoreboard(const Dataset& data, const Folds& folds, Index candidates);
  ~Scoreboard();

  // Before the fits.

  /// Adds a sheet for a metric. Throws if the metric cannot score these folds.
  void add(const Scorer& scorer, Side side);
  void add(std::unique_ptr<Sheet> sheet);

  /// Makes this a board of one candidate's out-of-fold predictions.
  void keep_predictions();

  // During the fits.

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Folds& folds() const { return folds_; }

  /// A fold whose test rows have no weight need not be fitted.
  [[nodiscard]] bool needs(Index fold) const;
  [[nodiscard]] bool needs_probabilities() const;
  [[nodiscard]] bool scores_training_rows() const;

  /// Runs the fits of some candidates on a fold. If they do not converge, those candidates fail. If the training rows
  /// have one class, the fold is left out for all.
  void attempt(Index fold, IndexSpan candidates, Callback<void()> fit_and_record);

  /// Scores the models of `candidates` on a fold: from `squares` where a metric and their accuracy allow, and otherwise
  /// from `outputs`, for which each model works on `scores_each` values per row.
  void record(Index fold, IndexSpan candidates, Index scores_each, Outputs outputs, Squares squares);

  /// The same for one model that has only `outputs(side, classes)`.
  void record(Index fold, Index candidate, Callback<MatrixXd(Side, const Classes*)> outputs);

  /// The same for a fold of one row. `predictions` has the finite targets of each candidate in turn, and `scratch` has
  /// room for a value per candidate.
  void record_row(Index fold, IndexSpan candidates, const double* predictions, double* scratch);

  /// Reports progress.
  void count_fits(Index fits) const {
    if (data_.meter != nullptr) data_.meter->advance(fits);
  }

  // After the fits.

  [[nodiscard]] const LeftOutFolds& left_out() const { return outcomes_.left_out; }

  /// Hands over a table for each metric. Throws `TooFewClasses` if no fold is left.
  [[nodiscard]] std::vector<ScoreTable> take_tables(Method method);

  /// Hands over what `keep_predictions` kept. Throws if the candidate failed.
  [[nodiscard]] FoldPredictions take_predictions();

 private:
  /// Keeps the failure in the earliest fold, so that the order of the threads does not show.
  void fail(Index candidate, const Failure& failure);

  const Dataset& data_;
  const Folds& folds_;
  std::vector<std::unique_ptr<Sheet>> sheets_;
  Outcomes outcomes_;
  std::mutex mutex_;
};

/// Spreads probabilities for the `known` classes over the columns of `all`. A class that a model never saw gets 0.
MatrixXd among_all_classes(ConstView probabilities, const Classes& known, const Classes& all);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/scoreboard.ipp>
#endif
