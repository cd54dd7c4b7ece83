#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>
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

/// An estimator that has no use for moments declares `iterates_over_rows`. Its member `has_one_minimum()` says whether
/// a fold may start from the fit on all rows. Among several minima, that start would choose by the test rows.
template <class E>
concept IteratesOverRows = E::iterates_over_rows;

/// The steps from `First` on, fitted or not, are a linear chain if they are an optional expansion, an optional affine
/// map and a linear estimator. Such steps are fitted and applied with no transformed copy of X.
template <class Steps, std::size_t First = 0>
struct Chain {
  template <std::size_t I>
  using Step = std::tuple_element_t<I, Steps>;

  static constexpr bool expands = First < last_index<Steps> && (Expansion<Step<First>> || FittedExpansion<Step<First>>);
  static constexpr std::size_t map_index = First + (expands ? 1 : 0);
  static constexpr bool maps =
      map_index < last_index<Steps> && (AffineTransformer<Step<map_index>> || FittedMap<Step<map_index>>);
  static constexpr bool is_linear = map_index + (maps ? 1 : 0) == last_index<Steps> &&
                                    (MomentEstimator<LastOf<Steps>> || FittedLinear<LastOf<Steps>>);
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
  return std::make_from_tuple<E>(std::move(steps));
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
