#pragma once

#include <foldwise/detail/search/linear_search.hpp>
#include <foldwise/detail/search/metric_list.hpp>
#include <foldwise/detail/search/shared_steps.hpp>

namespace foldwise::detail {

/// An estimator that hides others, some of which may be linear chains.
template <class E>
concept HidesChains =
    OptsIn<E> && requires(const std::vector<E>& candidates) { E::linear_families("", candidates, 0, false); };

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
        data_(checked_dataset(caller, source_, y_, {optional_weights(options.weights), options.memory_limit},
                              AcceptsMissing<E>)),
        folds_(folds_of(caller, splitter, first_target(), options.memory_limit)),
        progress_(options.progress) {}

  [[nodiscard]] const std::vector<E>& candidates() const { return candidates_; }
  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Folds& folds() const { return folds_; }

  /// Whether the candidates predict class labels. They must agree.
  [[nodiscard]] bool predicts_labels() const {
    const auto gives_labels = [](const E& candidate) {
      return detail::predicts_labels<FeaturesOf<X>, Targets>(candidate);
    };
    const Index count = std::ranges::count_if(candidates_, gives_labels);
    if (count > 0 && count < std::ssize(candidates_))
      reject(data_.caller, "some candidates predict labels and others do not, so name the metric");
    return count > 0;
  }

  /// `metrics` is one metric or a tuple, and is borrowed.
  template <class M>
  [[nodiscard]] std::vector<Scoring> scorings(const M& metrics,
                                              std::initializer_list<Side> sides = {Side::test}) const {
    std::vector<Scoring> result;
    for (const Side side : sides) MetricList<M>::append(result, metrics, side, [this] { return outputs(); });
    return result;
  }

  /// A table for each of `scorings`, from one set of fits.
  [[nodiscard]] std::vector<ScoreTable> score(std::span<const Scoring> scorings,
                                              std::vector<std::optional<Model>>* kept = nullptr) {
    return score_tables(data_, folds_, std::ssize(candidates_), scorings,
                        [&](Recorder& recorder) { return run(recorder, kept); });
  }

  /// The same for `metrics`, of which the first will choose among the candidates.
  template <class M>
  [[nodiscard]] std::vector<ScoreTable> score_to_choose(const M& metrics,
                                                        std::initializer_list<Side> sides = {Side::test}) {
    const std::vector<Scoring> chosen = scorings(metrics, sides);
    if (candidates_.size() > 1) check_direction(data_, folds_, *chosen.front().scorer);
    return score(chosen);
  }

  /// If `kept` is given, it gets the only candidate's model for each fold that is not left out.
  Method run(Recorder& recorder, std::vector<std::optional<Model>>* kept = nullptr) {
    ProgressMeter meter(progress_);
    data_.meter = &meter;
    meter.start(std::ssize(candidates_) * folds_.count());
    const Method method = run_fastest(recorder, kept);
    meter.finish();
    data_.meter = nullptr;
    return method;
  }

  /// After `run`: a candidate's model on a fold's training rows or, by default, on all rows.
  [[nodiscard]] Model fit(Index candidate, Index fold = FoldSummaries::all_rows) const {
    const E& estimator = at(candidates_, candidate);
    if constexpr (is_linear) {
      std::optional<Model> model;
      search_->with_candidate_rows(candidate, fold,
                                   [&](TrainingSet& set) { model.emplace(fit_chain<Targets>(estimator, set)); });
      return std::move(model).value();
    } else if constexpr (HoldsRowData<E>) {
      if (folds_.relations().empty()) return fit_on_all_rows(estimator);
      return fit_on_all_rows(estimator.for_rows(RowSelection(consecutive(data_.rows()), folds_.relations())));
    } else {
      return fit_on_all_rows(estimator);
    }
  }

 private:
  using Steps = StepsOf<E>;
  using Rows = Sample<FeaturesOf<X>, Targets>;
  static constexpr bool is_linear = Chain<Steps>::is_linear;

  [[nodiscard]] ModelOutputs outputs() const {
    const auto has_probabilities = [](const E& candidate) {
      return gives_probabilities<FeaturesOf<X>, Targets>(candidate);
    };
    return {.labels = predicts_labels(), .probabilities = std::ranges::all_of(candidates_, has_probabilities)};
  }

  [[nodiscard]] Model fit_on_all_rows(const E& estimator) const {
    if constexpr (std::same_as<X, FeaturesOf<X>>) {
      return fit_estimator(data_.caller, estimator, x_, y_, data_.context());
    } else {
      return fit_estimator(data_.caller, estimator, features_of(consecutive(data_.rows())), y_, data_.context());
    }
  }

  [[nodiscard]] decltype(auto) first_target() const {
    if constexpr (VectorData<Y>) {
      return (y_);
    } else {
      return VectorXd(y_.col(0));
    }
  }

  [[nodiscard]] FeaturesOf<X> features_of(IndexSpan rows) const {
    if constexpr (SparseData<X>) {
      return take_rows(x_, rows);
    } else {
      return copy_rows(data_, rows);
    }
  }

  Method run_fastest(Recorder& recorder, std::vector<std::optional<Model>>* kept) {
    Indices numbers = consecutive(std::ssize(candidates_));
    if constexpr (is_linear) {
      search_.emplace(data_, folds_, families_of(data_.caller, steps_of_each(candidates_), numbers, x_.cols()),
                      ThreadSafe<E>);
      const Method method = search_->run(recorder);
      for (Index fold = 0; kept != nullptr && fold < folds_.count(); ++fold) {
        if (!recorder.left_out().contains(fold)) at(*kept, fold).emplace(fit(0, fold));
      }
      return method;
    } else {
      data_.check_features();
      if constexpr (shares_steps<Steps> && !SparseData<X>) {
        if (kept == nullptr) return run_shared_steps(recorder);
      }
      if constexpr (HidesChains<E>) {
        if (kept == nullptr) return run_mixed(std::move(numbers), recorder);
      }
      return run_refits(numbers, recorder, kept);
    }
  }

  /// All the linear chains share one search. The method is that of the slowest candidates.
  Method run_mixed(Indices others, Recorder& recorder) const {
    if (!std::ranges::all_of(candidates_, &E::takes_missing)) source_.check(data_.caller);
    const bool for_probabilities = std::ranges::any_of(recorder.all(), &Recorder::wants_probabilities);
    std::vector<CandidatePath> families = E::linear_families(data_.caller, candidates_, x_.cols(), for_probabilities);
    for (const CandidatePath& family : families) {
      for (const Index candidate : family.candidates) at(others, candidate) = -1;
    }
    std::erase(others, -1);
    const Method method =
        families.empty() ? Method::refits : LinearSearch(data_, folds_, std::move(families), true).run(recorder);
    return others.empty() ? method : run_refits(others, recorder, nullptr);
  }

  Method run_shared_steps(Recorder& recorder) const {
    const std::vector<Steps> all = steps_of_each(candidates_);
    for_each_refit(recorder, consecutive(std::ssize(all)), false, ThreadSafe<E>, [&](Index fold, IndexSpan numbers) {
      if (!recorder.needs(fold)) return;
      const Rows train(data_, x_, folds_.train_selection(fold));
      score_shared_steps(all, numbers, train.x, train.y, optional_weights(train.weights),
                         features_of(folds_.test(fold)), fold, recorder);
      data_.count_fits(std::ssize(numbers));
    });
    return Method::paths;
  }

  Method run_refits(IndexSpan chosen, Recorder& recorder, std::vector<std::optional<Model>>* kept) const {
    for_each_refit(recorder, chosen, true, ThreadSafe<E>, [&](Index fold, IndexSpan numbers) {
      if (!recorder.needs(fold) && kept == nullptr) return;
      const Rows train(data_, x_, folds_.train_selection(fold));
      const FeaturesOf<X> test = features_of(folds_.test(fold));
      for (const Index candidate : numbers) {
        try {
          Model model = train.fit(data_, at(candidates_, candidate));
          record_model(model, train, test, candidate, fold, recorder);
          if (kept != nullptr) at(*kept, fold).emplace(std::move(model));
        } catch (const ConvergenceError& error) {
          recorder.fail(candidate, {fold, error.what(), true});
        }
        data_.count_fits(1);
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
  const ProgressCallback& progress_;
  std::conditional_t<is_linear, std::optional<LinearSearch>, std::nullptr_t> search_{};
};

}  // namespace foldwise::detail
