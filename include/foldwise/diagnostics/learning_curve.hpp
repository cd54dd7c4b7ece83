#pragma once

#include <foldwise/detail/curves/curve_scores.hpp>
#include <foldwise/detail/search/search_among.hpp>
#include <foldwise/linear/alpha_grid.hpp>

namespace foldwise {

struct LearningCurveOptions {
  /// Ascending numbers of training rows. By default there are `points` of them, evenly spaced up to all.
  std::vector<Index> sizes = {};
  Index points = 10;
  /// Otherwise a subset is the first of a fold's training rows.
  bool shuffle = true;
  std::uint64_t seed = 0;
  /// These three are as in `Options`.
  Numbers weights = {};
  std::uint64_t memory_limit = default_memory_limit;
  ProgressCallback progress = {};
};

namespace detail {

/// The estimator and, if it has a positive alpha, the same with a quarter of it and with four times it. Their fits
/// share a path, so they add little to the cost.
template <class E>
std::vector<E> with_nearby_alphas(const E& estimator) {
  if constexpr (HasAlphaRange<E>) {
    const double alpha = path_value(estimator);
    if (alpha > 0 && is_finite(4 * alpha))
      return {estimator, with_path_value(estimator, alpha / 4), with_path_value(estimator, 4 * alpha)};
  }
  return std::vector<E>(1, estimator);
}

/// `score(folds, progress)` gives the validation and training tables of `with_nearby_alphas` on some splits.
LearningCurve assemble_learning_curve(const Dataset& data, const Folds& folds, const Scorer& scorer, bool are_labels,
                                      const LearningCurveOptions& options,
                                      Callback<std::vector<ScoreTable>(const Folds&, const ProgressCallback&)> score);

}  // namespace detail

/// The training and validation scores of `estimator` on nested subsets of each split's training rows. If it predicts
/// labels, the subsets keep the classes' shares.
template <class E, FeatureData X, DenseData Y, class S, Metric M>
[[nodiscard]] LearningCurve learning_curve(const E& estimator, const X& x, const Y& y, const S& splitter,
                                           const M& metric, const LearningCurveOptions& options = {}) {
  using namespace detail;
  if constexpr (check_types<E, X, Y, S, M>()) {
    constexpr const char* caller = "learning_curve";
    const auto inputs = checked_inputs<E>(caller, x, y, context_from(options));
    const Folds folds = folds_of(inputs.data, splitter);
    const std::vector<E> nearby = with_nearby_alphas(estimator);
    const std::vector<Scoring> scorings = scorings_for<X, Y>(caller, nearby, metric, {Side::test, Side::training});
    const Scorer& scorer = *scorings.front().scorer;
    const bool are_labels =
        scorer.traits().is_for_labels || (!TellsItsKind<E> && outputs_of_all<X, Y>(caller, nearby).labels);
    LearningCurve curve = assemble_learning_curve(inputs.data, folds, scorer, are_labels, options,
                                                  [&](const Folds& subsets, const ProgressCallback& progress) {
                                                    return Search(nearby, inputs, subsets, progress).score(scorings);
                                                  });
    if constexpr (HasAlphaRange<E>) {
      // A penalty that flattens the fit may do so at a quarter of its strength too, so the whole path is tried.
      const double training = as_variance(curve, curve.training.mean[curve.values.size() - 1]);
      if (nearby.size() > 1 && training > 0.9 * as_variance(curve, curve.training_baseline)) {
        std::vector<E> relaxed;
        for (const double alpha : alpha_grid(estimator, x, y, {.count = 8, .weights = options.weights}))
          relaxed.push_back(with_path_value(estimator, std::min(alpha, path_value(estimator) / 4)));
        const ScoreTable table = Search(relaxed, inputs, folds).score({scorings.data(), 1}).front();
        curve.with_smaller_alpha = table.means()[choose_estimator(caller, table, Selection::best, relaxed)];
      }
    }
    curve.is_tuned =
        requires(const LastOf<StepsOf<ModelOf<E, FeaturesOf<X>, TargetsOf<Y>>>>& model) { model.search(); };
    return curve;
  } else {
    return {};
  }
}

/// With the default metric.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] LearningCurve learning_curve(const E& estimator, const X& x, const Y& y, const S& splitter,
                                           const LearningCurveOptions& options = {}) {
  return learning_curve(estimator, x, y, splitter, detail::DefaultMetric{}, options);
}

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/curves/learning_curve.ipp>
#endif
