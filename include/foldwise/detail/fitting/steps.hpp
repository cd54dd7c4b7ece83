#pragma once

#include <foldwise/detail/features/step_data.hpp>
#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/extending/fast_paths.hpp>
#include <tuple>

// Estimators as tuples of steps, so that pipelines, paths and searches treat a bare estimator and a pipeline alike.
namespace foldwise::detail {

template <class Steps>
inline constexpr std::size_t last_index = std::tuple_size_v<Steps> - 1;

template <class Steps>
using LastOf = std::tuple_element_t<last_index<Steps>, Steps>;

template <class Steps>
decltype(auto) last_of(Steps& steps) {
  return std::get<last_index<std::remove_const_t<Steps>>>(steps);
}

/// A copy of the steps from `First` up to `End`.
template <std::size_t First, std::size_t End, class Steps>
auto some_of(const Steps& steps) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::tuple<std::tuple_element_t<First + I, Steps>...>(std::get<First + I>(steps)...);
  }(std::make_index_sequence<End - First>());
}

template <class Steps>
auto tail_of(const Steps& steps) {
  return some_of<1, std::tuple_size_v<Steps>>(steps);
}

/// A pipeline, or a fitted one.
template <class E>
concept Composite = OptsIn<E> && requires(const E& composite) { composite.steps(); };

/// A pipeline whose last step is a pipeline of several steps.
template <class E>
concept Nested =
    Composite<E> && Composite<LastOf<typename E::Steps>> && (last_index<typename LastOf<typename E::Steps>::Steps> > 0);

/// The steps of an estimator or a model, with those of a nested pipeline in line.
template <class E>
decltype(auto) steps_of(const E& estimator) {
  if constexpr (Nested<E>) {
    return std::tuple_cat(some_of<0, last_index<typename E::Steps>>(estimator.steps()),
                          steps_of(last_of(estimator.steps())));
  } else if constexpr (Composite<E>) {
    return estimator.steps();
  } else {
    return std::tuple<E>(estimator);
  }
}

/// The inverse of `steps_of`.
template <class E, class Steps>
E from_steps(Steps steps) {  // NOLINT(performance-unnecessary-value-param): a flat pipeline moves them.
  if constexpr (Nested<E>) {
    constexpr std::size_t own = last_index<typename E::Steps>;
    using Inner = LastOf<typename E::Steps>;
    return E(std::tuple_cat(some_of<0, own>(steps),
                            std::tuple<Inner>(from_steps<Inner>(some_of<own, std::tuple_size_v<Steps>>(steps)))));
  } else if constexpr (Composite<E>) {
    return E(std::move(steps));
  } else {
    return std::get<0>(std::move(steps));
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

// The next three recognise our kinds of step once they are fitted.

template <class T>
concept FittedExpansion = OptsIn<T> && requires(const T& fitted) { fitted.feature_map(); };
template <class T>
concept FittedMap = OptsIn<T> && requires(const T& fitted) { fitted.affine_map(); };
template <class T>
concept FittedLinear = OptsIn<T> && requires(const T& fitted) { fitted.fits(); };

/// A transformer whose `FeatureMap` depends only on the number of columns.
template <class T>
concept Expansion =
    Shareable<T> && requires(const T& transformer, Index inputs) { transformer.fit_width(inputs).feature_map(); };

/// A step that can be fitted without a copy of its columns, and whose fitted form gives a `FeatureMap`.
template <class T>
concept FeatureStep = Expansion<T> || AffineTransformer<T> ||
                      (Shareable<T> && requires(const T& step, const StepData& data) { step.fit_on(data); });

template <class T>
concept FittedFeatureStep = FittedExpansion<T> || FittedMap<T>;

/// A `FeatureStep` that holds steps of the user's, which must see no rows but those of the fit at hand.
template <class T>
concept HasOpaqueSteps = T::has_opaque_steps;

/// An estimator that has no use for moments declares `iterates_over_rows`. Its member `has_one_minimum()` says whether
/// a fold may start from the fit on all rows. Among several minima, that start would choose by the test rows.
template <class E>
concept IteratesOverRows = E::iterates_over_rows;

/// The steps from `First` on, fitted or not, are a linear chain if they are any number of feature steps, an optional
/// affine map and a linear estimator. Such steps are fitted and applied with no transformed copy of X.
template <class Steps, std::size_t First = 0>
struct Chain {
  template <std::size_t I>
  using Step = std::tuple_element_t<I, Steps>;
  static constexpr std::size_t last = last_index<Steps>;
  using BeforeLast = Step<(last > First ? last - 1 : last)>;

  static constexpr bool maps = last > First && (AffineTransformer<BeforeLast> || FittedMap<BeforeLast>);
  /// The feature steps end here, and the affine map stands here if there is one.
  static constexpr std::size_t map_index = last - (maps ? 1 : 0);
  static constexpr bool expands = map_index > First;
  /// Whether the features depend on nothing but the number of columns.
  static constexpr bool has_fixed_features = !expands || (map_index == First + 1 && Expansion<Step<First>>);

  static constexpr bool has_opaque_steps = []<std::size_t... I>(std::index_sequence<I...>) {
    return (HasOpaqueSteps<Step<First + I>> || ...);
  }(std::make_index_sequence<map_index - First>());

  static constexpr bool is_linear =
      []<std::size_t... I>(std::index_sequence<I...>) {
        return ((FeatureStep<Step<First + I>> || FittedFeatureStep<Step<First + I>>) && ...);
      }(std::make_index_sequence<map_index - First>()) &&
      (MomentEstimator<Step<last>> || FittedLinear<Step<last>>);
};

template <PathEstimator E>
constexpr auto path_parameter_of() {
  if constexpr (requires { E::path_parameter; }) {
    return E::path_parameter;
  } else {
    return PathParameter<E, double>(&E::alpha, "alpha");
  }
}

/// The value of the path parameter in the last step of an estimator or a pipeline.
template <class E>
double path_value(const E& estimator) {
  const auto& steps = steps_of(estimator);
  return static_cast<double>(last_of(steps).*path_parameter_of<LastOf<StepsOf<E>>>().member);
}

/// A copy of the estimator or the pipeline with another such value.
template <class E>
E with_path_value(const E& estimator, double value) {
  StepsOf<E> steps = steps_of(estimator);
  auto& parameter = last_of(steps).*path_parameter_of<LastOf<StepsOf<E>>>().member;
  parameter = static_cast<std::remove_reference_t<decltype(parameter)>>(value);
  return from_steps<E>(std::move(steps));
}

/// The positions of `values` in the order in which a path takes them.
inline Indices in_path_order(VectorXd values, PathOrder order) {
  if (order == PathOrder::ascending) set_scaled(values.data(), -1, values.data(), values.size());
  return descending_order(as_span(values));
}

/// Solves at the `values`, or once if the estimator has no path. Only our own estimators take the options.
template <MomentEstimator E>
LinearFits solve_at(const E& estimator, const TrainingSet& set, [[maybe_unused]] std::span<const double> values,
                    [[maybe_unused]] const SolveOptions& options) {
  if constexpr (requires { estimator.solve_path(set, values, options); }) {
    return estimator.solve_path(set, values, options);
  } else if constexpr (PathEstimator<E>) {
    return estimator.solve_path(set, values);
  } else if constexpr (requires { estimator.solve(set, options); }) {
    return estimator.solve(set, options);
  } else {
    return estimator.solve(set);
  }
}

}  // namespace foldwise::detail
