#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/features/feature_steps.hpp>
#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/fitting/steps.hpp>

// Fits the steps of a pipeline. Those that end it as a linear chain are fitted together, on one `TrainingSet`.
namespace foldwise::detail {

/// The fitted feature steps of a linear chain, with their types erased.
struct FittedFeatures {
  MapPtr map;  ///< Null if the chain has no such steps.
  std::shared_ptr<const void> steps;
};

/// The tuple that `FittedFeatures::steps` points to.
template <class Steps>
using FittedFeatureSteps = decltype(fit_feature_steps<0, Chain<Steps>::map_index>(
    std::declval<const Steps&>(), std::declval<const StepData&>(), std::declval<std::vector<MapPtr>&>()));

template <class Steps>
FittedFeatures fit_features(const Steps& steps, const StepData& data) {
  std::vector<MapPtr> maps;
  auto fitted =
      std::make_shared<FittedFeatureSteps<Steps>>(fit_feature_steps<0, Chain<Steps>::map_index>(steps, data, maps));
  return {compose(maps), std::move(fitted)};
}

/// A tuple that holds the fitted map, if the chain has one. `set` is seen through it from then on.
template <class Steps>
auto fit_map(const Steps& steps, TrainingSet& set) {
  if constexpr (Chain<Steps>::maps) {
    auto fitted = std::get<Chain<Steps>::map_index>(steps).fit_columns(set.summary());
    set.set_map(fitted.affine_map());
    return std::tuple(std::move(fitted));
  } else {
    return std::tuple();
  }
}

/// Refuses to transform `rows` rows if the step says how wide its output is, and that is too much.
template <class Fitted>
void check_transform_memory([[maybe_unused]] std::string_view caller, [[maybe_unused]] const Fitted& step,
                            [[maybe_unused]] Index rows, [[maybe_unused]] std::uint64_t memory_limit) {
  if constexpr (OptsIn<Fitted> && requires { Index{step.columns()}; })
    check_memory(caller, join({"the ", step.columns(), " columns"}), bytes_of(rows, step.columns()), memory_limit);
}

/// Fits the transformers in turn and returns them in a tuple, followed by the estimator's model or, if the steps end
/// in a linear chain, by `finish(estimator, set)`. `y` is a `VectorXd` or a `MatrixXd`.
template <class Steps, FeatureData X, class Y, class Finish>
auto fit_steps(std::string_view caller, const Steps& steps, const X& x, const Y& y, const FitContext& context,
               const Finish& finish) {
  if constexpr (Chain<Steps>::is_linear) {
    const auto source = source_of(x);
    Dataset data = checked_dataset(caller, *source, y, context, AcceptsMissing<std::tuple_element_t<0, Steps>>);
    FitRows rows(data);
    std::vector<MapPtr> maps;
    auto features = fit_feature_steps<0, Chain<Steps>::map_index>(steps, StepData(data, rows), maps);
    const MapPtr feature_map = compose(maps);
    data.feature_map = feature_map.get();
    if (!data.shows_bad_inputs()) data.check_inputs();
    TrainingSet set(data);
    auto map = fit_map(steps, set);
    return std::tuple_cat(std::move(features), std::move(map), std::tuple(finish(last_of(steps), set)));
  } else {
    if constexpr (!SparseData<X> && !std::same_as<X, MatrixXd>)
      check_memory(caller, "a copy of X", bytes_of(x.rows(), x.cols()), context.memory_limit);
    const auto& features = as_features(x);
    const auto source = source_of(features);
    checked_dataset(caller, *source, y, context, AcceptsMissing<std::tuple_element_t<0, Steps>>).check_features();
    if constexpr (last_index<Steps> == 0) {
      return std::tuple(fit_estimator(caller, std::get<0>(steps), features, y, context));
    } else {
      auto head = fit_transformer(caller, std::get<0>(steps), features, y, context.weights);
      check_transform_memory(caller, head, features.rows(), context.memory_limit);
      const auto& transformed = std::as_const(head).transform(features);
      auto rest = fit_steps(caller, tail_of(steps), transformed, y, context, finish);
      return std::tuple_cat(std::tuple(std::move(head)), std::move(rest));
    }
  }
}

/// The `finish` that gives a linear estimator's model for targets of type `Y`.
template <class Y>
struct SolveForModel {
  template <class E>
  auto operator()(const E& estimator, const TrainingSet& set) const {
    return ModelOf<E, MatrixXd, Y>(checked_fits(estimator.solve(set), set, 1), set.features());
  }
};

/// The model of an estimator whose steps are a linear chain, from rows that are seen through its fitted `features`.
template <class Y, class E>
ModelOf<E, MatrixXd, Y> fit_chain(const E& estimator, TrainingSet& set,
                                  [[maybe_unused]] const FittedFeatures& features = {}) {
  using Steps = StepsOf<E>;
  const auto& steps = steps_of(estimator);
  auto map = fit_map(steps, set);
  auto rest = std::tuple_cat(std::move(map), std::tuple(SolveForModel<Y>()(last_of(steps), set)));
  if constexpr (Chain<Steps>::expands) {
    const auto& fitted = *static_cast<const FittedFeatureSteps<Steps>*>(features.steps.get());
    return from_steps<ModelOf<E, MatrixXd, Y>>(std::tuple_cat(fitted, std::move(rest)));
  } else {
    return from_steps<ModelOf<E, MatrixXd, Y>>(std::move(rest));
  }
}

/// Calls `visit(estimator, set)` with the final estimator and the rows as it would see them.
template <class E, FeatureData X, DenseData Y, class Visit>
auto with_final_set(std::string_view caller, const E& estimator, const X& x, const Y& y, const FitContext& context,
                    const Visit& visit) {
  auto fitted = fit_steps(caller, steps_of(estimator), x, as_targets(y), context, visit);
  return std::move(last_of(fitted));
}

}  // namespace foldwise::detail
