#pragma once

#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/search/metric_checks.hpp>
#include <foldwise/detail/search/prediction_recorder.hpp>
#include <foldwise/detail/search/score_recorder.hpp>
#include <foldwise/selection/options.hpp>

namespace foldwise::detail {

/// The scores of every candidate on every fold, their means, and the choice among them.
class ScoreTable {
 public:
  /// `run` evaluates the candidates into the recorder that it is given. Training rows are never pooled.
  ScoreTable(const Dataset& data, const Folds& folds, Index candidates, const Scorer& scorer,
             Callback<Method(Recorder&)> run, Side side = Side::test)
      : metric_(scorer.traits()) {
    if (data.weights != nullptr && !metric_.takes_weights) {
      reject(data.caller, "weights were given, but the metric cannot be called as metric(y, predictions, weights)");
    }
    if (data.weights != nullptr && sum_of(data.weights_of(folds.tested())) == 0)
      reject(data.caller, "the weights of all test rows are zero");
    if (metric_.is_pooled && side == Side::test) {
      if (metric_.ranks_rows) check_folds_can_rank(data, folds, metric_.name);
      PredictionRecorder recorder(data, folds, candidates, &scorer);
      method_ = run(recorder);
      failures_ = recorder.failures();
      left_out_ = recorder.left_out();
      fold_weights_ = filled(1, 1);
      scores_.resize(candidates, 1);
      const Indices places = recorder.predicted_places();
      const Indices rows = select(folds.tested(), places);
      if (sum_of(data.weights_of(rows)) == 0) left_out_.raise();
      const Truth truth(data, rows);
      for (Index c = 0; c < candidates; ++c) {
        scores_(c, 0) = at(failures_, c)
                            ? not_a_number
                            : truth.score(scorer, view(select_rows(recorder.of(c), places)), recorder.classes());
      }
    } else {
      ScoreRecorder recorder(data, folds, candidates, scorer, side);
      method_ = run(recorder);
      failures_ = recorder.failures();
      fold_weights_ = recorder.fold_weights();
      scores_ = recorder.take_scores();
      left_out_ = recorder.left_out();
      for (const Index fold : left_out_.folds) {
        fold_weights_[fold] = 0;
        std::fill_n(&scores_(0, fold), candidates, not_a_number);
      }
      if (sum_of(fold_weights_) == 0) left_out_.raise();
    }
    average();
  }

  /// From scores that are already known, candidates x folds.
  ScoreTable(Scorer::Traits metric, Method method, MatrixXd scores, VectorXd fold_weights,
             std::vector<Failure> failures)
      : metric_(std::move(metric)),
        method_(method),
        scores_(std::move(scores)),
        fold_weights_(std::move(fold_weights)),
        failures_(std::move(failures)) {
    average();
  }

  [[nodiscard]] const Scorer::Traits& metric() const { return metric_; }
  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] const MatrixXd& scores() const { return scores_; }
  [[nodiscard]] const VectorXd& means() const { return means_; }
  [[nodiscard]] const VectorXd& fold_weights() const { return fold_weights_; }
  [[nodiscard]] const LeftOutFolds& left_out() const { return left_out_; }
  [[nodiscard]] std::string metric_name() const { return join({metric_.is_pooled ? "pooled " : "", metric_.name}); }

  void check_candidate(Index candidate) const {
    if (candidate < 0 || candidate >= scores_.rows())
      reject("SearchResult", "there is no candidate ", candidate, " among ", scores_.rows());
  }

  [[nodiscard]] const Failure& failure(Index candidate) const {
    check_candidate(candidate);
    return at(failures_, candidate);
  }
  [[nodiscard]] Index counted_folds() const {
    return std::count_if(fold_weights_.data(), fold_weights_.data() + fold_weights_.size(),
                         [](double w) { return w > 0; });
  }

  /// Of the mean over folds, as if they were independent.
  [[nodiscard]] double standard_error(std::string_view caller, Index candidate) const {
    const Index folds = counted_folds();
    if (folds < 2)
      reject(caller, "a standard error needs the scores of two folds or more, but there is ",
             metric_.is_pooled ? "one pooled score" : "one");
    const double squares = weighted_sum(scores_.cols(), &fold_weights_, [&](Index fold) {
      return square(scores_(candidate, fold) - means_[candidate]);
    });
    return std::sqrt(squares / sum_of(fold_weights_) / to_double(folds - 1));
  }

  /// Lower is better; a failed candidate is worst.
  [[nodiscard]] double loss(Index candidate) const {
    return failure(candidate) ? infinity : (metric_.higher_is_better ? -1 : 1) * means_[candidate];
  }

  [[nodiscard]] Index choose(std::string_view caller, Selection selection, Callback<bool(Index, Index)> simpler) const {
    // Different routes to the same model may differ by this much, which is a tie.
    constexpr double rounding = 1e-13;
    double least = infinity;
    for (Index c = 0; c < means_.size(); ++c) least = std::min(least, loss(c));
    if (least == infinity) failure(0).raise(caller, "every candidate failed; the first because ");
    const auto simplest_within = [&](double margin) {
      Index chosen = -1;
      for (Index c = 0; c < means_.size(); ++c) {
        if (loss(c) <= least + margin && (chosen < 0 || simpler(c, chosen))) chosen = c;
      }
      return chosen;
    };
    const double tie = rounding * std::abs(least);
    const Index best = simplest_within(tie);
    return selection == Selection::best ? best : simplest_within(tie + standard_error(caller, best));
  }

  /// Forgets all but the first `count` candidates.
  void keep_candidates(Index count) {
    scores_ = to_matrix(view(scores_).row_range(0, count));
    means_ = to_matrix(view(means_).row_range(0, count));
    failures_.resize(to_size(count));
  }

 private:
  void erase_scores(Index candidate) {
    for (Index fold = 0; fold < scores_.cols(); ++fold) scores_(candidate, fold) = not_a_number;
  }

  void average() {
    for (Index c = 0; c < scores_.rows(); ++c) {
      if (failure(c)) erase_scores(c);
    }
    constexpr Index chunk = 4096;
    const double total = sum_of(fold_weights_);
    means_ = sum_chunks(scores_.rows(), 1, divide_up(scores_.cols(), chunk), to_double(scores_.size()),
                        [&](Index index, View sum, Scratch& /*scratch*/) {
                          for (Index fold = index * chunk; fold < std::min<Index>(scores_.cols(), (index + 1) * chunk);
                               ++fold) {
                            if (fold_weights_[fold] > 0)
                              add_scaled(sum.data, fold_weights_[fold], &scores_(0, fold), sum.rows);
                          }
                        });
    for (Index c = 0; c < means_.size(); ++c) {
      means_[c] /= total;
      if (is_finite(means_[c]) || failure(c)) continue;
      Index fold = 0;
      while (fold + 1 < scores_.cols() && (fold_weights_[fold] == 0 || is_finite(scores_(c, fold)))) ++fold;
      at(failures_, c) = {fold, join({"the score in fold ", fold, " is ", scores_(c, fold)}), false};
      means_[c] = not_a_number;
      erase_scores(c);
    }
  }

  Scorer::Traits metric_;
  Method method_ = Method::refits;
  MatrixXd scores_;
  VectorXd fold_weights_;
  VectorXd means_;
  std::vector<Failure> failures_;
  LeftOutFolds left_out_;
};

/// What one table is of.
struct Scoring {
  std::unique_ptr<const Scorer> scorer;
  Side side = Side::test;
};

/// A table for each of `scorings`, all from one `run`. Each table's recorder lives while the later ones are made.
inline std::vector<ScoreTable> score_tables(const Dataset& data, const Folds& folds, Index candidates,
                                            std::span<const Scoring> scorings, Callback<Method(Recorder&)> run) {
  std::vector<ScoreTable> tables;
  const auto run_with_later = [&](Recorder& first) {
    if (scorings.size() == 1) return run(first);
    tables = score_tables(data, folds, candidates, scorings.subspan(1), [&](Recorder& later) {
      later.join_with(first);
      return run(later);
    });
    return tables.front().method();
  };
  ScoreTable table(data, folds, candidates, *scorings.front().scorer, run_with_later, scorings.front().side);
  tables.insert(tables.begin(), std::move(table));
  return tables;
}

}  // namespace foldwise::detail
