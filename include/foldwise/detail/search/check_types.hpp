#pragma once

#include <foldwise/detail/search/metric_list.hpp>
#include <foldwise/detail/search/refits.hpp>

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

}  // namespace foldwise::detail
