#pragma once

#include <foldwise/detail/search/check_types.hpp>
#include <foldwise/detail/search/nested_splitter.hpp>
#include <foldwise/diagnostics/conformal_models.hpp>
#include <foldwise/selection/holdout.hpp>
#include <foldwise/selection/leave_one_out.hpp>

namespace foldwise {
namespace detail {

template <class S>
concept SharedSplitter =
    ThreadSafe<S> || std::same_as<S, Holdout> || std::same_as<S, KFold> || std::same_as<S, LeaveOneOut>;

/// By fold, the absolute residuals of the test rows that have any weight.
inline std::vector<VectorXd> absolute_residuals(const PredictionRecorder& recorder) {
  if (recorder.failures().front()) recorder.failures().front().raise(recorder.data().caller);
  std::vector<VectorXd> residuals;
  for (Index fold = 0; fold < recorder.folds().count(); ++fold) {
    std::vector<double> own;
    Index place = recorder.folds().start(fold);
    for (const Index row : recorder.folds().test(fold)) {
      const double residual = recorder.data().y(row, 0) - recorder.of(0)(place++, 0);
      if (recorder.data().weight(row) > 0) own.push_back(std::abs(residual));
    }
    residuals.push_back(Numbers(own));
  }
  return residuals;
}

inline void check_one_split(std::string_view caller, const Folds& folds) {
  if (folds.count() != 1)
    reject(caller, "the splitter gave ", folds.count(), " splits; it must give one, as Holdout does; or use CVPlus");
  Indices train = folds.train(0);
  std::sort(train.begin(), train.end());
  for (const Index row : folds.test(0)) {
    if (std::ranges::binary_search(train, row)) reject(caller, "row ", row, " is both trained on and held out");
  }
}

inline void check_partition(std::string_view caller, const Folds& folds) {
  if (!folds.tests_each_row_once() || !folds.all_train_on_rest())
    reject(caller, "the splitter must test every row exactly once and train on the rest, as KFold and LeaveOneOut do");
}

/// Cross-validates, and returns `finish(evaluation, each fold's model, each fold's absolute residuals)`.
template <template <class, class> class Wrapper, class E, class S, class X, class Y, class Finish>
auto calibrate(std::string_view caller, const Wrapper<E, S>& method, const X& x, const Y& y, const FitContext& context,
               void (*check)(std::string_view, const Folds&), const Finish& finish) {
  if constexpr (check_types<E, X, Y, S>()) {
    check_regressor<E, X>(caller, method.estimator);
    using Model = typename Evaluation<E, X, Y>::Model;
    Options options{.memory_limit = context.memory_limit};
    if (context.weights != nullptr) {
      check_weights(caller, *context.weights, x.rows());
      options.weights = *context.weights;
    }
    // Calibrating on the relatives of training rows would make the intervals far too narrow.
    RowSelection rows = method.rows;
    if constexpr (std::same_as<S, Holdout>) rows = rows.with_groups_as_copies(2);
    if constexpr (std::same_as<S, KFold>) rows = rows.with_groups_as_copies(method.splitter.folds);
    Evaluation<E, X, Y> evaluation(caller, cut_to_rows(std::vector<E>(1, method.estimator), method.rows), x, y,
                                   NestedSplitter<S>{method.splitter, rows}, options);
    check(caller, evaluation.folds());
    PredictionRecorder recorder(evaluation.data(), evaluation.folds(), 1);
    std::vector<std::optional<Model>> kept(to_size(evaluation.folds().count()));
    evaluation.run(recorder, &kept);
    std::vector<VectorXd> residuals = absolute_residuals(recorder);
    std::vector<Model> models;
    models.reserve(kept.size());
    for (std::optional<Model>& model : kept) models.push_back(std::move(model).value());
    return finish(evaluation, std::move(models), std::move(residuals));
  }
}

}  // namespace detail

/// Split conformal prediction: fits `estimator` on the training rows of one split, and calibrates on the others. If the
/// rows are exchangeable, an interval holds a new target with at least the probability asked for.
///
/// Weights reach the fit. A calibration row counts once whatever its weight, unless that is 0.
template <class E, Splitter S = Holdout>
struct SplitConformal {
  E estimator = {};
  S splitter = {};
  /// Set by `for_rows`, so that copies of a row stay on one side of the split.
  RowSelection rows = {};

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] SplitConformal for_rows(const RowSelection& chosen) const {
    return {estimator, splitter, rows.then(chosen)};
  }

  [[nodiscard]] bool simpler_than(const SplitConformal& other) const {
    return detail::simpler(estimator, other.estimator);
  }

  using fast_paths_of = SplitConformal;
  static constexpr bool samples_rows = true;
  static constexpr bool thread_safe = detail::ThreadSafe<E> && detail::SharedSplitter<S>;
  static constexpr bool accepts_sparse = detail::AcceptsSparse<E>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<E>;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::calibrate("SplitConformal::fit", *this, x, y, context, detail::check_one_split,
                             [&](const auto& /*evaluation*/, auto models, auto residuals) {
                               return SplitConformalModel(std::move(models[0]), std::move(residuals[0]), x.cols());
                             });
  }
};

template <class E>
SplitConformal(E) -> SplitConformal<E>;
template <class E, class S>
SplitConformal(E, S) -> SplitConformal<E, S>;

/// CV+, which with `LeaveOneOut` is the jackknife+: every row serves both to fit and to calibrate. Intervals cover
/// about as often as asked, but what is guaranteed is only about 2 coverage - 1. Weights act as in `SplitConformal`.
template <class E, Splitter S = KFold>
struct CVPlus {
  E estimator = {};
  S splitter = {};
  /// Set by `for_rows`, so that copies of a row stay on one side of the split.
  RowSelection rows = {};

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] CVPlus for_rows(const RowSelection& chosen) const { return {estimator, splitter, rows.then(chosen)}; }

  [[nodiscard]] bool simpler_than(const CVPlus& other) const { return detail::simpler(estimator, other.estimator); }

  using fast_paths_of = CVPlus;
  static constexpr bool samples_rows = true;
  static constexpr bool thread_safe = detail::ThreadSafe<E> && detail::SharedSplitter<S>;
  static constexpr bool accepts_sparse = detail::AcceptsSparse<E>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<E>;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::calibrate("CVPlus::fit", *this, x, y, context, detail::check_partition,
                             [&](const auto& evaluation, auto models, auto residuals) {
                               return CVPlusModel(evaluation.fit(0), std::move(models), std::move(residuals), x.cols());
                             });
  }
};

template <class E>
CVPlus(E) -> CVPlus<E>;
template <class E, class S>
CVPlus(E, S) -> CVPlus<E, S>;

}  // namespace foldwise
