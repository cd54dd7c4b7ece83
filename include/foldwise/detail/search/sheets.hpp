#pragma once

#include <foldwise/detail/search/score_table.hpp>

namespace foldwise::detail {

/// The part of a `Scoreboard` that serves one metric. Different candidates and folds may be recorded at the same time.
class Sheet {
 public:
  /// Without a scorer it takes plain predictions.
  Sheet(const Dataset& data, const Folds& folds, const Scorer* scorer, Side side)
      : data_(data),
        folds_(folds),
        scorer_(scorer),
        side_(side),
        classes_(scorer != nullptr && scorer->traits().needs_classes ? classes_in(data) : Classes()) {}
  virtual ~Sheet() = default;

  [[nodiscard]] Side side() const { return side_; }
  /// Null unless the metric scores probabilities.
  [[nodiscard]] const Classes* probability_classes() const {
    return scorer_ != nullptr && scorer_->traits().needs_probabilities ? &classes_ : nullptr;
  }
  /// The columns of one candidate's outputs.
  [[nodiscard]] Index width() const { return probability_classes() != nullptr ? classes_.size() : data_.targets(); }
  [[nodiscard]] virtual bool takes(Index /*fold*/) const { return true; }
  [[nodiscard]] virtual bool takes_squares() const { return false; }

  // These three follow `Scoreboard::record` and `record_row`.

  /// A negative candidate has failed, and its columns are skipped.
  virtual void record(IndexSpan candidates, Index fold, ConstView outputs) = 0;
  virtual void record_row(IndexSpan candidates, Index fold, const double* predictions, double* scratch) = 0;
  /// Returns whether it could use the sums, of which each target has one.
  virtual bool record_squares(Index /*candidate*/, Index /*fold*/, std::span<const SquaredErrors> /*sums*/) {
    return false;
  }

  [[nodiscard]] virtual ScoreTable take_table(const Outcomes& outcomes) = 0;

 protected:
  /// Scores each candidate's `outputs` for the `rows`, and passes the means over the targets to `keep(candidate,
  /// score)`.
  void score(IndexSpan candidates, IndexSpan rows, ConstView outputs, Callback<void(Index, double)> keep) const {
    const VectorXd weights = data_.weights != nullptr ? data_.weights_of(rows) : VectorXd();
    const Index each = width() / data_.targets();
    VectorXd sums = filled(std::ssize(candidates), 0);
    for (Index t = 0; t < data_.targets(); ++t) {
      const VectorXd y = select_rows(data_.y.column_range(t, 1), rows);
      for (Index k = 0; k < sums.size(); ++k) {
        if (at(candidates, k) < 0) continue;
        sums[k] += scorer_->score(
            {y, outputs.column_range(k * width() + t * each, each), classes_, optional_weights(weights)});
      }
    }
    for (Index k = 0; k < sums.size(); ++k) {
      if (at(candidates, k) >= 0) keep(at(candidates, k), sums[k] / to_double(data_.targets()));
    }
  }

  const Dataset& data_;
  const Folds& folds_;
  const Scorer* scorer_;

 private:
  Side side_;
  Classes classes_;
};

/// Scores each fold as it comes.
class FoldScoreSheet : public Sheet {
 public:
  /// A fold's weight is the mean weight of its test rows.
  FoldScoreSheet(const Dataset& data, const Folds& folds, Index candidates, const Scorer& scorer, Side side,
                 VectorXd fold_weights)
      : Sheet(data, folds, &scorer, side), fold_weights_(std::move(fold_weights)) {
    check_memory(data.caller, "the scores", bytes_of(candidates, folds.count()), data.memory_limit);
    scores_ = allocate(candidates, folds.count());
  }

  [[nodiscard]] bool takes(Index fold) const override { return fold_weights_[fold] > 0; }
  [[nodiscard]] bool takes_squares() const override { return scorer_->traits().takes_squares; }

  void record(IndexSpan candidates, Index fold, ConstView outputs) override {
    score(candidates, folds_.rows(fold, side()), outputs,
          [&](Index candidate, double value) { scores_(candidate, fold) = value; });
  }

  void record_row(IndexSpan candidates, Index fold, const double* predictions, double* scratch) override {
    const Index row = folds_.test(fold).front();
    const Index count = std::ssize(candidates);
    const Index targets = data_.targets();
    const double* weight = data_.weights != nullptr ? data_.weights->data() + row : nullptr;
    std::fill_n(scratch, count, 0.0);
    for (Index t = 0; t < targets; ++t)
      scorer_->add_row_scores(data_.y(row, t), weight, {predictions + t, count, 1, targets, 0}, scratch);
    const double share = 1 / to_double(targets);
    for (Index k = 0; k < count; ++k) scores_(at(candidates, k), fold) = share * scratch[k];
  }

  bool record_squares(Index candidate, Index fold, std::span<const SquaredErrors> sums) override {
    double sum = 0;
    for (const SquaredErrors& of_target : sums) {
      if (is_nan(of_target.residual)) return false;
      sum += scorer_->score(of_target);
    }
    scores_(candidate, fold) = sum / to_double(std::ssize(sums));
    return true;
  }

  [[nodiscard]] ScoreTable take_table(const Outcomes& outcomes) override {
    for (const Index fold : outcomes.left_out.folds) fold_weights_[fold] = 0;
    if (sum_of(fold_weights_) == 0) outcomes.left_out.raise();
    for (Index fold = 0; fold < folds_.count(); ++fold) {
      if (!takes(fold)) std::fill_n(&scores_(0, fold), scores_.rows(), not_a_number);
    }
    return ScoreTable::of(scorer_->traits(), std::move(scores_), fold_weights_, outcomes);
  }

 protected:
  VectorXd fold_weights_;
  MatrixXd scores_;
};

/// Keeps all the out-of-fold outputs, for a pooled metric or for the caller.
class PredictionSheet final : public Sheet {
 public:
  PredictionSheet(const Dataset& data, const Folds& folds, Index candidates, const Scorer* scorer)
      : Sheet(data, folds, scorer, Side::test) {
    const Index rows = std::ssize(folds.tested());
    check_memory(data.caller, "the out-of-fold predictions", bytes_of(rows, candidates * width()), data.memory_limit);
    outputs_ = allocate(rows, candidates * width());
  }

  void record(IndexSpan candidates, Index fold, ConstView outputs) override {
    for (Index k = 0; k < std::ssize(candidates); ++k) {
      if (at(candidates, k) >= 0)
        copy(outputs.column_range(k * width(), width()),
             of(at(candidates, k)).row_range(folds_.start(fold), outputs.rows));
    }
  }

  void record_row(IndexSpan candidates, Index fold, const double* predictions, double* /*scratch*/) override {
    const Index targets = data_.targets();
    for (const Index candidate : candidates) {
      for (Index t = 0; t < targets; ++t) outputs_(folds_.start(fold), candidate * targets + t) = *predictions++;
    }
  }

  [[nodiscard]] ScoreTable take_table(const Outcomes& outcomes) override {
    const Indices places = places_without(outcomes.left_out);
    const Indices rows = select(folds_.tested(), places);
    if (sum_of(data_.weights_of(rows)) == 0) outcomes.left_out.raise();
    MatrixXd scores = zeros(std::ssize(outcomes.failures), 1);
    for (Index c = 0; c < scores.rows(); ++c) {
      if (!at(outcomes.failures, c))
        score({&c, 1}, rows, view(select_rows(of(c), places)),
              [&](Index own, double value) { scores(own, 0) = value; });
    }
    return ScoreTable::of(scorer_->traits(), std::move(scores), filled(1, 1), outcomes);
  }

  [[nodiscard]] FoldPredictions take_predictions(const LeftOutFolds& left_out) {
    return {std::move(outputs_), places_without(left_out), left_out};
  }

 private:
  View of(Index candidate) { return view(outputs_).column_range(candidate * width(), width()); }

  [[nodiscard]] Indices places_without(const LeftOutFolds& left_out) const {
    Indices places;
    for (Index fold = 0; fold < folds_.count(); ++fold) {
      if (left_out.contains(fold)) continue;
      for (Index place = folds_.start(fold); place < folds_.start(fold + 1); ++place) places.push_back(place);
    }
    return places;
  }

  MatrixXd outputs_;
};

}  // namespace foldwise::detail
