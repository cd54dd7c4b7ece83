#pragma once

#include <foldwise/detail/search/recorder.hpp>

namespace foldwise::detail {

/// The targets and weights of some rows, to score predictions against.
class Truth {
 public:
  Truth(const Dataset& data, IndexSpan rows) : weights_(data.weights != nullptr ? data.weights_of(rows) : VectorXd()) {
    for (Index t = 0; t < data.targets(); ++t) targets_.emplace_back(select_rows(data.y.column_range(t, 1), rows));
  }

  /// The mean over the targets.
  [[nodiscard]] double score(const Scorer& scorer, ConstView predictions, const Classes& classes) const {
    const Index each = predictions.cols / std::ssize(targets_);
    double sum = 0;
    for (Index t = 0; t < std::ssize(targets_); ++t)
      sum += scorer.score(
          {at(targets_, t), predictions.column_range(t * each, each), classes, optional_weights(weights_)});
    return sum / to_double(std::ssize(targets_));
  }

 private:
  std::vector<VectorXd> targets_;
  VectorXd weights_;
};

/// Scores each fold as it comes. A fold counts by its mean weight, so one of no weight is not even fitted.
class ScoreRecorder final : public Recorder {
 public:
  ScoreRecorder(const Dataset& data, const Folds& folds, Index candidates, const Scorer& scorer, Side side = Side::test)
      : Recorder(data, folds, candidates, &scorer),
        scorer_(scorer),
        side_(side),
        fold_weights_(filled(folds.count(), 1)) {
    check_memory(data.caller, "the scores", bytes_of(candidates, folds.count()), data.memory_limit);
    scores_ = allocate(candidates, folds.count());
    for (Index fold = 0; fold < folds.count(); ++fold) {
      const IndexSpan test = folds.test(fold);
      scorer.check_fold_size(data.caller, side == Side::test ? std::ssize(test) : folds.train_size(fold));
      if (data.weights != nullptr)
        fold_weights_[fold] =
            weighted_sum(std::ssize(test), nullptr, [&](Index i) { return data.weight(at(test, i)); }) /
            to_double(std::ssize(test));
      if (!takes(fold)) std::fill_n(&scores_(0, fold), candidates, not_a_number);
    }
  }

  MatrixXd take_scores() { return std::move(scores_); }
  [[nodiscard]] const VectorXd& fold_weights() const { return fold_weights_; }
  [[nodiscard]] Side side() const override { return side_; }
  [[nodiscard]] bool takes(Index fold) const override { return fold_weights_[fold] > 0; }
  [[nodiscard]] bool takes_squares() const override { return scorer_.traits().takes_squares; }

  void record(IndexSpan candidates, Index fold, ConstView predictions) override {
    const Truth truth(data(), scored_rows(fold));
    for (Index k = 0; k < std::ssize(candidates); ++k) {
      const ConstView own = predictions.column_range(k * width(), width());
      if (are_finite(at(candidates, k), fold, own))
        scores_(at(candidates, k), fold) = truth.score(scorer_, own, classes());
    }
  }

  void record_row(IndexSpan candidates, Index fold, const double* predictions, double* scratch) override {
    const Index row = folds().test(fold).front();
    const Index count = std::ssize(candidates);
    const Index targets = data().targets();
    const double* weight = data().weights != nullptr ? data().weights->data() + row : nullptr;
    std::fill_n(scratch, count, 0.0);
    for (Index t = 0; t < targets; ++t)
      scorer_.add_row_scores(data().y(row, t), weight, {predictions + t, count, 1, targets, 0}, scratch);
    const double share = 1 / to_double(targets);
    for (Index k = 0; k < count; ++k) scores_(at(candidates, k), fold) = share * scratch[k];
  }

  void record_squares(Index candidate, Index fold, std::span<const SquaredErrors> sums) override {
    double sum = 0;
    for (const SquaredErrors& of_target : sums) sum += scorer_.score(of_target);
    scores_(candidate, fold) = sum / to_double(std::ssize(sums));
  }

 private:
  const Scorer& scorer_;
  Side side_;
  VectorXd fold_weights_;
  MatrixXd scores_;
};

}  // namespace foldwise::detail
