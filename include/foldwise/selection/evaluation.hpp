#pragma once

#include <foldwise/selection/linear_search.hpp>
#include <foldwise/selection/shared_steps.hpp>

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
  static_assert(Metric<M>, "foldwise: the metric needs to be callable as metric(y, predictions), giving a double");
  if constexpr (is_estimator && NeedsProbabilities<M>) {
    static_assert(GivesProbabilities<ModelOf<E, FeaturesOf<X>, TargetsOf<Y>>>,
                  "foldwise: the metric needs a model with predict_proba(X)");
  }
  return is_estimator && Splitter<S> && Metric<M>;
}

/// The scalar type that an estimator predicts.
template <class E, class X, class Y>
using PredictedScalar =
    typename std::remove_cvref_t<decltype(std::declval<const ModelOf<E, FeaturesOf<X>, TargetsOf<Y>>&>().predict(
        std::declval<const FeaturesOf<X>&>()))>::Scalar;

/// Stands for `zero_one_loss` if the predictions are integers, and for `mean_squared_error` otherwise.
struct DefaultMetric : MeanSquaredError {};

template <class E, class X, class Y, class M>
const auto& chosen_metric(const M& metric) {
  if constexpr (!std::same_as<M, DefaultMetric>) {
    return metric;
  } else if constexpr (std::integral<PredictedScalar<E, X, Y>>) {
    return zero_one_loss;
  } else {
    return mean_squared_error;
  }
}

/// The checked inputs of one cross-validation, and the choice of the fastest method that its candidates offer.
template <class E, class X, class Y>
class Evaluation {
 public:
  using Targets = TargetsOf<Y>;
  using Model = ModelOf<E, FeaturesOf<X>, Targets>;

  /// Borrows `x` and `options`.
  template <class S>
  Evaluation(std::string_view caller, std::vector<E> candidates, const X& x, const Y& y, const S& splitter,
             const Options& options)
      : candidates_(std::move(candidates)),
        x_(x),
        source_(source_of(x)),
        y_(as_targets(y)),
        data_(checked_dataset(caller, source_, y_, optional_weights(options.weights), options.memory_limit)),
        folds_(caller, splitter, first_target(), options.memory_limit) {}

  [[nodiscard]] const std::vector<E>& candidates() const { return candidates_; }
  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Folds& folds() const { return folds_; }

  /// If `kept` is given, it gets each fold's model of the only candidate.
  Method run(Recorder& recorder, std::vector<std::optional<Model>>* kept = nullptr) {
    if constexpr (is_linear) {
      search_.emplace(data_, folds_,
                      families_of(data_.caller, steps(), consecutive(std::ssize(candidates_)), x_.cols()),
                      ThreadSafe<E>);
      const Method method = search_->run(recorder);
      for (Index fold = 0; kept != nullptr && fold < folds_.count(); ++fold) at(*kept, fold).emplace(fit(0, fold));
      return method;
    } else {
      source_.check(data_.caller);
      if constexpr (shares_steps<Steps> && !SparseData<X>) {
        if (kept == nullptr) return run_shared_steps(recorder);
      }
      return run_refits(recorder, kept);
    }
  }

  /// After `run`: a candidate's model on a fold's training rows or, by default, on all rows.
  [[nodiscard]] Model fit(Index candidate, Index fold = FoldSummaries::all_rows) const {
    const E& estimator = at(candidates_, candidate);
    if constexpr (is_linear) {
      std::optional<Model> model;
      search_->with_candidate_rows(candidate, fold,
                                   [&](TrainingSet& set) { model.emplace(fit_chain<Targets>(estimator, set)); });
      return std::move(model).value();
    } else if constexpr (std::same_as<X, FeaturesOf<X>>) {
      return fit_estimator(data_.caller, estimator, x_, y_, data_.weights);
    } else {
      return fit_estimator(data_.caller, estimator, FeaturesOf<X>(as_features(x_)), y_, data_.weights);
    }
  }

 private:
  using Steps = StepsOf<E>;
  using Rows = Sample<FeaturesOf<X>, Targets>;
  static constexpr bool is_linear = Chain<Steps>::is_linear;

  [[nodiscard]] decltype(auto) first_target() const {
    if constexpr (VectorData<Y>) {
      return (y_);
    } else {
      return VectorXd(y_.col(0));
    }
  }

  [[nodiscard]] std::vector<Steps> steps() const {
    std::vector<Steps> result;
    result.reserve(candidates_.size());
    for (const E& candidate : candidates_) result.push_back(steps_of(candidate));
    return result;
  }

  [[nodiscard]] FeaturesOf<X> test_features(Index fold) const {
    if constexpr (SparseData<X>) {
      return take_rows(x_, folds_.test(fold));
    } else {
      return copy_rows(data_, folds_.test(fold));
    }
  }

  Method run_shared_steps(Recorder& recorder) const {
    const std::vector<Steps> all = steps();
    for_each_refit(recorder, std::ssize(all), false, ThreadSafe<E>, [&](Index fold, IndexSpan numbers) {
      if (!recorder.needs(fold)) return;
      const Rows train(data_, x_, folds_.train(fold));
      score_shared_steps(all, numbers, train.x, train.y, optional_weights(train.weights), test_features(fold), fold,
                         recorder);
    });
    return Method::paths;
  }

  Method run_refits(Recorder& recorder, std::vector<std::optional<Model>>* kept) const {
    for_each_refit(recorder, std::ssize(candidates_), true, ThreadSafe<E>, [&](Index fold, IndexSpan numbers) {
      if (!recorder.needs(fold) && kept == nullptr) return;
      const Rows train(data_, x_, folds_.train(fold));
      const FeaturesOf<X> test = test_features(fold);
      for (const Index candidate : numbers) {
        try {
          Model model = train.fit(data_.caller, at(candidates_, candidate));
          if (recorder.needs(fold)) record_model(model, train, test, candidate, fold, recorder);
          if (kept != nullptr) at(*kept, fold).emplace(std::move(model));
        } catch (const ConvergenceError& error) {
          recorder.fail(candidate, {fold, error.what(), true});
        }
      }
    });
    return Method::refits;
  }

  std::vector<E> candidates_;
  const X& x_;
  decltype(source_of(std::declval<const X&>())) source_;
  Targets y_;
  Dataset data_;
  Folds folds_;
  std::conditional_t<is_linear, std::optional<LinearSearch>, std::nullptr_t> search_{};
};

}  // namespace foldwise::detail
