#pragma once

#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/detail/search/failures.hpp>
#include <foldwise/detail/search/folds.hpp>
#include <foldwise/detail/search/scorer.hpp>

namespace foldwise::detail {

/// Which of a split's rows are scored.
enum class Side : std::uint8_t { test, training };

/// Where the outcome of each candidate on each fold goes. Different outcomes may be recorded from different threads.
class Recorder {
 public:
  /// `scorer`, if there is one, says whether probabilities are wanted.
  Recorder(const Dataset& data, const Folds& folds, Index candidates, const Scorer* scorer)
      : data_(data),
        folds_(folds),
        failures_(candidates),
        wants_probabilities_(scorer != nullptr && scorer->traits().needs_probabilities) {
    if (scorer != nullptr && scorer->traits().needs_classes)
      classes_.include(data.caller, "y", {data.y.data, to_size(data.y.rows * data.y.cols)});
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Folds& folds() const { return folds_; }
  [[nodiscard]] const std::vector<Failure>& failures() const { return failures_.list(); }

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

  /// The recorders that the outcomes of each fit go to: this one, and those that it has been joined with.
  [[nodiscard]] const std::vector<Recorder*>& all() const { return all_; }
  void join_with(Recorder& other) { all_.push_back(&other); }

  [[nodiscard]] virtual Side side() const { return Side::test; }
  [[nodiscard]] Indices scored_rows(Index fold) const {
    return side() == Side::training ? folds_.train(fold) : Indices(folds_.test(fold).begin(), folds_.test(fold).end());
  }
  [[nodiscard]] bool any_scores_training_rows() const {
    return std::any_of(all_.begin(), all_.end(), [](const Recorder* each) { return each->side() == Side::training; });
  }

  /// Whether any of `all()` needs the fold.
  [[nodiscard]] bool needs(Index fold) const {
    return std::any_of(all_.begin(), all_.end(), [fold](const Recorder* each) { return each->takes(fold); });
  }
  [[nodiscard]] virtual bool takes(Index /*fold*/) const { return true; }
  [[nodiscard]] virtual bool takes_squares() const { return false; }

  /// `predictions` has a row for each scored row, and `width()` columns for each of `candidates` in turn.
  virtual void record(IndexSpan candidates, Index fold, ConstView predictions) = 0;
  /// For a fold of one row: `predictions` has the targets of each of `candidates` in turn.
  virtual void record_row(IndexSpan candidates, Index fold, const double* predictions, double* scratch) = 0;
  /// One for each target. Only if `takes_squares()`.
  virtual void record_squares(Index /*candidate*/, Index /*fold*/, std::span<const SquaredErrors> /*sums*/) {}

  /// Fails the candidate in `all()`.
  void fail(Index candidate, const Failure& failure) {
    for (Recorder* each : all_) each->failures_.note(candidate, failure);
  }

  /// Runs some of a fold's fits. If one finds that the training rows have one class, the fold is left out in `all()`.
  void attempt(Index fold, Callback<void()> fit_and_record) {
    try {
      fit_and_record();
    } catch (const TooFewClasses& error) {
      for (Recorder* each : all_) each->failures_.leave_out(fold, error.what());
    }
  }

  [[nodiscard]] const LeftOutFolds& left_out() const { return failures_.left_out(); }

 protected:
  /// Whether all the predictions are finite. If not, the candidate fails.
  bool are_finite(Index candidate, Index fold, ConstView predictions) {
    for (Index t = 0; t < predictions.cols; ++t) {
      if (all_finite(predictions.column(t), predictions.rows)) continue;
      fail(candidate, {fold, join({"a prediction in fold ", fold, " is not finite"}), false});
      return false;
    }
    return true;
  }

 private:
  std::vector<Recorder*> all_{this};
  const Dataset& data_;
  const Folds& folds_;
  Failures failures_;
  bool wants_probabilities_;
  Classes classes_;
};

}  // namespace foldwise::detail
