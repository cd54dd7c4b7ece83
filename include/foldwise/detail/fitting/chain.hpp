#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/fitting/steps.hpp>

// Fits the steps of a pipeline. Those that end it as a linear chain are fitted together, on one `TrainingSet`.
namespace foldwise::detail {

/// A tuple that holds the fitted expansion, if the chain has one.
template <class Steps>
auto fit_expansion(const Steps& steps, Index inputs) {
  if constexpr (Chain<Steps>::expands) {
    return std::tuple(std::get<0>(steps).fit_width(inputs));
  } else {
    return std::tuple();
  }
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
void check_transform_fits([[maybe_unused]] std::string_view caller, [[maybe_unused]] const Fitted& step,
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
    Dataset data = checked_dataset(caller, *source, y, context);
    const auto expansion = fit_expansion(steps, x.cols());
    if constexpr (Chain<Steps>::expands) data.feature_map = std::get<0>(expansion).feature_map().get();
    if (!data.shows_all_inputs()) data.check_features();
    TrainingSet set(data);
    auto map = fit_map(steps, set);
    return std::tuple_cat(expansion, std::move(map), std::tuple(finish(last_of(steps), set)));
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
      check_transform_fits(caller, head, features.rows(), context.memory_limit);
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
    return ModelOf<E, MatrixXd, Y>(estimator.solve(set), set.features());
  }
};

/// The model of an estimator whose steps are a linear chain, from rows whose features are already expanded.
template <class Y, class E>
ModelOf<E, MatrixXd, Y> fit_chain(const E& estimator, TrainingSet& set) {
  if constexpr (Composite<E>) {
    auto map = fit_map(estimator.steps(), set);
    return ModelOf<E, MatrixXd, Y>(std::tuple_cat(fit_expansion(estimator.steps(), set.data().x->cols()),
                                                  std::move(map),
                                                  std::tuple(SolveForModel<Y>()(last_of(estimator.steps()), set))));
  } else {
    return SolveForModel<Y>()(estimator, set);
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
