#pragma once

#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/extending/fast_paths.hpp>
#include <tuple>

// Estimators as tuples of steps, so that pipelines, paths and searches treat a bare estimator and a pipeline alike.
namespace foldwise::detail {

/// A pipeline, or a fitted one.
template <class E>
concept Composite = OptsIn<E> && requires(const E& composite) { composite.steps(); };

template <class E>
decltype(auto) steps_of(const E& estimator) {
  if constexpr (Composite<E>) {
    return estimator.steps();
  } else {
    return std::tuple<E>(estimator);
  }
}

template <class E>
using StepsOf = std::remove_cvref_t<decltype(steps_of(std::declval<const E&>()))>;

template <class E>
std::vector<StepsOf<E>> steps_of_each(const std::vector<E>& estimators) {
  std::vector<StepsOf<E>> steps;
  steps.reserve(estimators.size());
  for (const E& estimator : estimators) steps.push_back(steps_of(estimator));
  return steps;
}

template <class Steps>
inline constexpr std::size_t last_index = std::tuple_size_v<Steps> - 1;

template <class Steps>
using LastOf = std::tuple_element_t<last_index<Steps>, Steps>;

template <class Steps>
decltype(auto) last_of(Steps& steps) {
  return std::get<last_index<std::remove_const_t<Steps>>>(steps);
}

template <class Head, class... Tail>
std::tuple<Tail...> tail_of(const std::tuple<Head, Tail...>& steps) {
  return std::apply([](const Head& /*head*/, const Tail&... tail) { return std::tuple<Tail...>(tail...); }, steps);
}

/// A copy of an estimator or a pipeline, with another alpha in its last step.
template <class E>
E with_alpha(const E& estimator, double alpha) {
  StepsOf<E> steps = steps_of(estimator);
  last_of(steps).alpha = alpha;
  return std::make_from_tuple<E>(std::move(steps));
}

/// Steps are a linear chain if they are an optional expansion, an optional affine map and a `MomentEstimator`. Such
/// steps are fitted on one `TrainingSet`, with no transformed copy of X.
template <class Steps>
struct Chain {
  static constexpr bool expands = last_index<Steps> > 0 && Expansion<std::tuple_element_t<0, Steps>>;
  static constexpr std::size_t map_index = expands ? 1 : 0;
  static constexpr bool maps =
      map_index < last_index<Steps> && AffineTransformer<std::tuple_element_t<map_index, Steps>>;
  static constexpr bool is_linear = map_index + (maps ? 1 : 0) == last_index<Steps> && MomentEstimator<LastOf<Steps>>;
};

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

/// `x` as a step that we know nothing about may expect it: exactly `MatrixXd`, by reference if it already is, or
/// sparse.
template <FeatureData X>
decltype(auto) as_features(const X& x) {
  if constexpr (std::same_as<X, MatrixXd> || SparseData<X>) {
    return x;
  } else {
    return MatrixXd(x.template cast<double>());
  }
}

/// Checks everything but the values of X. The result borrows the arguments.
inline Dataset checked_dataset(std::string_view caller, const Source& x, ConstView y, const FitContext& context,
                               bool may_have_missing = false) {
  const Dataset data{.caller = caller,
                     .x = &x,
                     .y = y,
                     .weights = context.weights,
                     .memory_limit = context.memory_limit,
                     .may_have_missing = may_have_missing};
  data.check_arguments();
  return data;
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
    Dataset data = checked_dataset(caller, source, y, context);
    const auto expansion = fit_expansion(steps, x.cols());
    if constexpr (Chain<Steps>::expands) data.monomials = &std::get<0>(expansion).monomials();
    TrainingSet set(data);
    auto map = fit_map(steps, set);
    return std::tuple_cat(expansion, std::move(map), std::tuple(finish(last_of(steps), set)));
  } else {
    if constexpr (!SparseData<X> && !std::same_as<X, MatrixXd>)
      check_memory(caller, "a copy of X", bytes_of(x.rows(), x.cols()), context.memory_limit);
    const auto& features = as_features(x);
    const auto source = source_of(features);
    checked_dataset(caller, source, y, context, AcceptsMissing<std::tuple_element_t<0, Steps>>).check_features();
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
