#pragma once

#include <foldwise/numerics/dataset.hpp>
#include <foldwise/selection/folds.hpp>
#include <foldwise/selection/scorer.hpp>

namespace foldwise::detail {

/// Why a candidate has no score.
struct Failure {
  Index fold = -1;
  std::string reason;
  bool is_convergence = false;

  explicit operator bool() const { return fold >= 0; }

  [[noreturn]] void raise(std::string_view caller, std::string_view context = "") const {
    if (is_convergence) throw ConvergenceError(context.empty() ? reason : join({caller, ": ", context, reason}));
    reject(caller, context, reason);
  }
};

/// Where the outcome of each candidate on each fold goes. Different outcomes may be recorded from different threads.
class Recorder {
 public:
  /// `scorer`, if there is one, says whether probabilities are wanted.
  Recorder(const Dataset& data, const Folds& folds, Index candidates, const Scorer* scorer)
      : data_(data),
        folds_(folds),
        failures_(to_size(candidates)),
        wants_probabilities_(scorer != nullptr && scorer->traits().needs_probabilities) {
    if (scorer != nullptr && scorer->traits().needs_classes)
      classes_.include(data.caller, "y", {data.y.data, to_size(data.y.rows * data.y.cols)});
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Folds& folds() const { return folds_; }
  [[nodiscard]] const std::vector<Failure>& failures() const { return failures_; }

  /// Those of all the data, if the metric needs them.
  [[nodiscard]] const Classes& classes() const { return classes_; }
  [[nodiscard]] bool wants_probabilities() const { return wants_probabilities_; }
  /// The columns of one candidate's predictions: one per target, or one per class.
  [[nodiscard]] Index width() const { return wants_probabilities_ ? classes_.size() : data_.targets(); }

  /// Copies probabilities for the `known` classes among those for all. A class that a model never saw keeps its 0.
  void spread_probabilities(ConstView probabilities, const Classes& known, View result) const {
    for (Index k = 0; k < known.size(); ++k) {
      const Index place = classes_.find(known.label(k));
      if (place >= 0) copy(probabilities.column_range(k, 1), result.column_range(place, 1));
    }
  }

  [[nodiscard]] virtual bool needs(Index /*fold*/) const { return true; }
  [[nodiscard]] virtual bool takes_squares() const { return false; }

  /// `predictions` has a row for each test row, and `width()` columns for each of `candidates` in turn.
  virtual void record(IndexSpan candidates, Index fold, ConstView predictions) = 0;
  /// For a fold of one row: `predictions` has the targets of each of `candidates` in turn.
  virtual void record_row(IndexSpan candidates, Index fold, const double* predictions, double* scratch) = 0;
  /// One for each target. Only if `takes_squares()`.
  virtual void record_squares(Index /*candidate*/, Index /*fold*/, std::span<const SquaredErrors> /*sums*/) {}

  /// Keeps the failure in the earliest fold, whatever the order in which they come.
  void fail(Index candidate, Failure failure) {
    const std::scoped_lock lock(mutex_);
    Failure& known = at(failures_, candidate);
    if (!known || failure.fold < known.fold) known = std::move(failure);
  }

 protected:
  /// Fails the candidate otherwise.
  bool are_finite(Index candidate, Index fold, ConstView predictions) {
    for (Index t = 0; t < predictions.cols; ++t) {
      if (all_finite(predictions.column(t), predictions.rows)) continue;
      fail(candidate, {fold, join({"a prediction in fold ", fold, " is not finite"}), false});
      return false;
    }
    return true;
  }

 private:
  const Dataset& data_;
  const Folds& folds_;
  std::vector<Failure> failures_;
  bool wants_probabilities_;
  Classes classes_;
  std::mutex mutex_;
};

/// Keeps the predictions: a row for each of `folds.tested()`, and the targets of each candidate in turn.
class PredictionRecorder final : public Recorder {
 public:
  PredictionRecorder(const Dataset& data, const Folds& folds, Index candidates, const Scorer* scorer = nullptr)
      : Recorder(data, folds, candidates, scorer) {
    const Index rows = std::ssize(folds.tested());
    check_memory(data.caller, "the out-of-fold predictions", bytes_of(rows, candidates * width()), data.memory_limit);
    predictions_ = allocate(rows, candidates * width());
  }

  [[nodiscard]] ConstView of(Index candidate) const {
    return view(predictions_).column_range(candidate * width(), width());
  }

  void record(IndexSpan candidates, Index fold, ConstView predictions) override {
    for (Index k = 0; k < std::ssize(candidates); ++k) {
      const ConstView own = predictions.column_range(k * width(), width());
      if (!are_finite(at(candidates, k), fold, own)) continue;
      copy(own, view(predictions_).block(folds().start(fold), at(candidates, k) * width(), own.rows, width()));
    }
  }

  void record_row(IndexSpan candidates, Index fold, const double* predictions, double* /*scratch*/) override {
    const Index targets = data().targets();
    for (const Index candidate : candidates) {
      for (Index t = 0; t < targets; ++t) predictions_(folds().start(fold), candidate * targets + t) = *predictions++;
    }
  }

 private:
  MatrixXd predictions_;
};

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
  ScoreRecorder(const Dataset& data, const Folds& folds, Index candidates, const Scorer& scorer)
      : Recorder(data, folds, candidates, &scorer), scorer_(scorer), fold_weights_(filled(folds.count(), 1)) {
    check_memory(data.caller, "the scores", bytes_of(candidates, folds.count()), data.memory_limit);
    scores_ = allocate(candidates, folds.count());
    for (Index fold = 0; fold < folds.count(); ++fold) {
      const IndexSpan test = folds.test(fold);
      if (test.size() == 1 && scorer.traits().needs_several_rows) {
        reject(data.caller, scorer.traits().name, " means nothing on a fold of one row; use pooled(",
               scorer.traits().name, ")");
      }
      if (data.weights != nullptr)
        fold_weights_[fold] =
            weighted_sum(std::ssize(test), nullptr, [&](Index i) { return data.weight(at(test, i)); }) /
            to_double(std::ssize(test));
      if (!needs(fold)) std::fill_n(&scores_(0, fold), candidates, not_a_number);
    }
  }

  MatrixXd take_scores() { return std::move(scores_); }
  [[nodiscard]] const VectorXd& fold_weights() const { return fold_weights_; }
  [[nodiscard]] bool needs(Index fold) const override { return fold_weights_[fold] > 0; }
  [[nodiscard]] bool takes_squares() const override { return scorer_.traits().takes_squares; }

  void record(IndexSpan candidates, Index fold, ConstView predictions) override {
    const Truth truth(data(), folds().test(fold));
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
  VectorXd fold_weights_;
  MatrixXd scores_;
};

}  // namespace foldwise::detail
