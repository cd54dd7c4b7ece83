#pragma once

#include <foldwise/detail/search/linear_search.hpp>
#include <foldwise/detail/search/metric_checks.hpp>
#include <foldwise/detail/search/metric_list.hpp>
#include <foldwise/detail/search/shared_steps.hpp>

namespace foldwise::detail {

/// Says briefly what an argument of a cross-validation lacks.
template <class E, class X, class Y, class S, class M = MeanSquaredError>
constexpr bool check_types() {
  constexpr bool takes_features = AcceptsFeatures<E, X>;
  constexpr bool takes_targets = AcceptsTargets<E, Y>;
  constexpr bool is_estimator = Estimator<E, FeaturesOf<X>, TargetsOf<Y>>;
  static_assert(takes_features, "foldwise: X is sparse, but the estimator does not declare accepts_sparse");
  static_assert(takes_targets, "foldwise: y is a matrix, but the estimator does not declare accepts_multiple_targets");
  static_assert(
      is_estimator || !takes_features || !takes_targets,
      "foldwise: the estimator needs to be copyable, with a const fit(X, y) whose result has a const predict(X)");
  static_assert(Splitter<S>, "foldwise: the splitter needs a const split(y) that gives a sized range of Split");
  static_assert(MetricList<M>::are_metrics,
                "foldwise: the metric needs to be callable as metric(y, predictions), giving a double");
  if constexpr (is_estimator && MetricList<M>::need_probabilities) {
    static_assert(GivesProbabilities<ModelOf<E, FeaturesOf<X>, TargetsOf<Y>>>,
                  "foldwise: the metric needs a model with predict_proba(X)");
  }
  return is_estimator && Splitter<S> && MetricList<M>::are_metrics;
}

/// An estimator that hides others, some of which may be linear chains, as `AnyEstimator` does.
template <class E>
concept HidesChains = OptsIn<E> && E::hides_chains;

/// What the models of the candidates give. Throws unless they agree on whether that is labels.
template <class X, class Y, class E>
ModelOutputs outputs_of_all(std::string_view caller, const std::vector<E>& candidates) {
  ModelOutputs outputs{predicts_labels<FeaturesOf<X>, TargetsOf<Y>>(candidates.front()), true};
  for (const E& candidate : candidates) {
    if (predicts_labels<FeaturesOf<X>, TargetsOf<Y>>(candidate) != outputs.labels)
      reject(caller, "some candidates predict labels and others do not, so name the metric");
    outputs.probabilities = outputs.probabilities && gives_probabilities<FeaturesOf<X>, TargetsOf<Y>>(candidate);
  }
  return outputs;
}

/// A scoring for each of `metrics`, one or a tuple, on each of the `sides`. They borrow the metrics.
template <class X, class Y, class E, class M>
std::vector<Scoring> scorings_for(std::string_view caller, const std::vector<E>& candidates, const M& metrics,
                                  std::initializer_list<Side> sides = {Side::test}) {
  std::vector<Scoring> scorings;
  for (const Side side : sides)
    MetricList<M>::append(scorings, metrics, side, [&] { return outputs_of_all<X, Y>(caller, candidates); });
  return scorings;
}

/// Cross-validates some candidates on the same folds, each by the fastest method that it offers. `run` plans,
/// summarises and scores.
template <class E, class X, class Y>
class Search {
 public:
  using Model = ModelOf<E, FeaturesOf<X>, TargetsOf<Y>>;

  /// Borrows all but the candidates.
  Search(std::vector<E> candidates, const Inputs<X, Y>& inputs, const Folds& folds,
         const ProgressCallback& progress = no_progress)
      : candidates_(std::move(candidates)),
        inputs_(inputs),
        folds_(folds),
        meter_(progress, inputs.data.meter),
        data_(inputs.data) {
    data_.meter = &meter_;
  }

  [[nodiscard]] const std::vector<E>& candidates() const { return candidates_; }

  /// A table for each of `scorings`, from one set of fits. `models`, if given, gets the only candidate's model for each
  /// fold that is not left out.
  [[nodiscard]] std::vector<ScoreTable> score(std::span<const Scoring> scorings, std::vector<Model>* models = nullptr) {
    Scoreboard board(data_, folds_, std::ssize(candidates_));
    for (const Scoring& scoring : scorings) board.add(*scoring.scorer, scoring.side);
    return board.take_tables(run(board, models));
  }

  /// The same for `metrics`, of which the first will choose among the candidates.
  template <class M>
  [[nodiscard]] std::vector<ScoreTable> score_to_choose(const M& metrics,
                                                        std::initializer_list<Side> sides = {Side::test}) {
    const std::vector<Scoring> scorings = scorings_for<X, Y>(data_.caller, candidates_, metrics, sides);
    if (candidates_.size() > 1) check_direction(data_, folds_, *scorings.front().scorer);
    return score(scorings);
  }

  /// The only candidate's out-of-fold predictions, with its `models` as in `score`.
  [[nodiscard]] FoldPredictions predict(std::vector<Model>* models = nullptr) {
    Scoreboard board(data_, folds_, 1);
    board.keep_predictions();
    run(board, models);
    return board.take_predictions();
  }

  /// After scoring: a candidate's model on all rows. A linear chain's comes from the summaries.
  [[nodiscard]] Model refit(Index candidate) {
    if constexpr (is_linear) {
      return fit_from_summaries(candidate, all_rows);
    } else if constexpr (std::same_as<X, FeaturesOf<X>>) {
      return fit_on_all_rows(at(candidates_, candidate), inputs_.x, inputs_.y, data_, folds_);
    } else {
      return fit_on_all_rows(at(candidates_, candidate), inputs_.features_of(consecutive(data_.rows())), inputs_.y,
                             data_, folds_);
    }
  }

 private:
  using Steps = StepsOf<E>;
  static constexpr bool is_linear = Chain<Steps>::is_linear;

  Method run(Scoreboard& board, std::vector<Model>* models) {
    meter_.start(std::ssize(candidates_) * folds_.count());
    Method method = Method::refits;

    // Plan: linear chains are sorted into paths, and any other candidates are left over.
    Indices others = consecutive(std::ssize(candidates_));
    if constexpr (is_linear || HidesChains<E>) {
      std::vector<CandidatePath> paths = plan_paths(board, models != nullptr);
      for (const CandidatePath& path : paths) {
        for (const Index candidate : path.candidates) at(others, candidate) = -1;
      }
      erase_where(others, [](Index candidate) { return candidate < 0; });

      // Summarise the data in one pass, and then solve and score each path on each fold.
      if (!paths.empty()) {
        linear_ = std::make_unique<LinearSearch>(data_, folds_, std::move(paths), ThreadSafe<E> || HidesChains<E>);
        linear_->summarise();
        method = linear_->score(board);
      }
    }

    // Fit and score the others on copies of each fold's rows.
    if constexpr (!is_linear) {
      if (!others.empty()) method = score_on_copies(others, board, models);
    } else {
      for (Index fold = 0; models != nullptr && fold < folds_.count(); ++fold) {
        if (!board.left_out().contains(fold)) models->push_back(fit_from_summaries(0, fold));
      }
    }
    meter_.finish();
    return method;
  }

  [[nodiscard]] std::vector<CandidatePath> plan_paths(const Scoreboard& board, bool keeps_models) const {
    if constexpr (is_linear) {
      return paths_of(data_, steps_of_each(candidates_), consecutive(std::ssize(candidates_)));
    } else {
      if (keeps_models) return {};
      return E::linear_paths(data_, candidates_, board.needs_probabilities());
    }
  }

  Method score_on_copies(IndexSpan chosen, Scoreboard& board, std::vector<Model>* models) const {
    data_.check_features();
    if constexpr (HidesChains<E>) {
      if (!std::all_of(chosen.begin(), chosen.end(), [&](Index c) { return at(candidates_, c).takes_missing(); }))
        data_.x->check(data_.caller);
    }
    if constexpr (shares_steps<Steps> && !SparseData<X>) {
      if (models == nullptr) {
        const std::vector<Steps> all = steps_of_each(candidates_);
        for_each_fold_copy(board, chosen, false, ThreadSafe<E>, [&](Index fold, IndexSpan numbers) {
          if (!board.needs(fold)) return;
          const auto rows = copy_fold(inputs_, folds_, fold);
          score_shared_steps(all, numbers, rows.x, rows.y, rows.test_x, rows.context(data_), fold, board);
        });
        return Method::paths;
      }
    }
    score_refits(chosen, board, models);
    return Method::refits;
  }

  void score_refits(IndexSpan chosen, Scoreboard& board, std::vector<Model>* models) const {
    std::vector<std::optional<Model>> by_fold(models != nullptr ? to_size(folds_.count()) : 0);
    for_each_fold_copy(board, chosen, true, ThreadSafe<E>, [&](Index fold, IndexSpan numbers) {
      if (!board.needs(fold) && models == nullptr) return;
      const auto rows = copy_fold(inputs_, folds_, fold);
      for (const Index& candidate : numbers) {
        board.attempt(fold, {&candidate, 1}, [&] {
          Model model = fit_estimator(data_.caller, for_rows(at(candidates_, candidate), rows.training_rows), rows.x,
                                      rows.y, rows.context(data_));
          board.record(fold, candidate, [&](Side side, const Classes* classes) {
            return outputs_of_model(data_.caller, model, rows.y, side == Side::test ? rows.test_x : rows.x, classes);
          });
          if (models != nullptr) at(by_fold, fold).emplace(std::move(model));
        });
        board.count_fits(1);
      }
    });
    for (std::optional<Model>& model : by_fold) {
      if (model) models->push_back(std::move(*model));
    }
  }

  [[nodiscard]] Model fit_from_summaries(Index candidate, Index fold) {
    std::optional<Model> model;
    linear_->with_training_set(candidate, fold, [&](TrainingSet& set, const FittedFeatures& features) {
      model.emplace(fit_chain<TargetsOf<Y>>(at(candidates_, candidate), set, features));
    });
    return std::move(model).value();
  }

  std::vector<E> candidates_;
  const Inputs<X, Y>& inputs_;
  const Folds& folds_;
  ProgressMeter meter_;
  Dataset data_;
  std::unique_ptr<LinearSearch> linear_;
};

}  // namespace foldwise::detail
