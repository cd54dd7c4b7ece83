#pragma once

#include <foldwise/detail/search/recorder.hpp>

namespace foldwise::detail {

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

  /// The rows of `of(candidate)` that hold predictions: all but those of the folds that were left out.
  [[nodiscard]] Indices predicted_places() const {
    Indices places;
    for (Index fold = 0; fold < folds().count(); ++fold) {
      if (left_out().contains(fold)) continue;
      for (Index place = folds().start(fold); place < folds().start(fold + 1); ++place) places.push_back(place);
    }
    return places;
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

}  // namespace foldwise::detail
