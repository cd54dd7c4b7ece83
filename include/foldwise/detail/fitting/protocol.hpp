#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/context.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/extending/fast_paths.hpp>

// How generic code calls the optional members of a type that it does not know. Weights are passed as a pointer,
// which is null when there are none.
namespace foldwise::detail {

template <class E, class X = MatrixXd, class Y = VectorXd>
concept FitsWithWeights = requires(const E& estimator, const X& x, const Y& y, const VectorXd& weights) {
  estimator.fit(x, y, weights);
} || requires(const E& estimator, const X& x, const Y& y, const Weights& weights) { estimator.fit(x, y, weights); };

[[noreturn]] inline void reject_weights(std::string_view caller) {
  reject(caller, "weights were given, but the estimator has no fit(X, y, weights)");
}

template <class E, class X, class Y>
auto fit_estimator(std::string_view caller, const E& estimator, const X& x, const Y& y, const FitContext& context)
    -> ModelOf<E, X, Y> {
  if constexpr (OptsIn<E> && requires { estimator.fit_in(context, x, y); }) {
    return estimator.fit_in(context, x, y);
  } else {
    if (context.weights == nullptr) return estimator.fit(x, y);
    if constexpr (requires { estimator.fit(x, y, *context.weights); }) {
      return estimator.fit(x, y, *context.weights);
    } else if constexpr (requires { estimator.fit(x, y, Weights{*context.weights}); }) {
      return estimator.fit(x, y, Weights{*context.weights});
    } else {
      reject_weights(caller);
    }
  }
}

template <class T, class... Data>
auto fit_with_optional_weights(std::string_view caller, const T& transformer, const VectorXd* weights,
                               const Data&... data) {
  if (weights == nullptr) return transformer.fit(data...);
  if constexpr (requires { transformer.fit(data..., Weights{*weights}); }) {
    return transformer.fit(data..., Weights{*weights});
  } else {
    reject(caller, "weights were given, but a transformer has no fit that ends with Weights");
  }
}

/// Passes `y` if the transformer takes it.
template <class T, class X, class Y>
auto fit_transformer(std::string_view caller, const T& transformer, const X& x, const Y& y, const VectorXd* weights) {
  if constexpr (AcceptsTargets<T, Y> && requires { transformer.fit(x, y); }) {
    return fit_with_optional_weights(caller, transformer, weights, x, y);
  } else {
    return fit_with_optional_weights(caller, transformer, weights, x);
  }
}

/// An estimator that knows only at run time whether it predicts class labels. Others show it by predicting integers.
template <class E>
concept TellsItsKind = requires(const E& estimator) { estimator.predicts_labels(); };

template <class Model, class X = MatrixXd>
using PredictionOf = std::remove_cvref_t<decltype(std::declval<const Model&>().predict(std::declval<const X&>()))>;

template <class Model, class X = MatrixXd>
using PredictionScalar = typename PredictionOf<Model, X>::Scalar;

template <class X = MatrixXd, class Y = VectorXd, class E>
bool predicts_labels([[maybe_unused]] const E& estimator) {
  if constexpr (TellsItsKind<E>) {
    return estimator.predicts_labels();
  } else {
    return std::integral<PredictionScalar<ModelOf<E, X, Y>, X>>;
  }
}

/// Whether the estimator's models have `predict_proba`. One that hides its type has to be asked.
template <class X = MatrixXd, class Y = VectorXd, class E>
bool gives_probabilities([[maybe_unused]] const E& estimator) {
  if constexpr (requires { estimator.gives_probabilities(); }) {
    return estimator.gives_probabilities();
  } else {
    return GivesProbabilities<ModelOf<E, X, Y>>;
  }
}

template <class T>
bool simpler(const T& a, const T& b) {
  if constexpr (requires { a.simpler_than(b); }) {
    return a.simpler_than(b);
  } else if constexpr (requires { T::path_parameter.member; }) {
    const auto [first, second] = std::pair(a.*T::path_parameter.member, b.*T::path_parameter.member);
    return T::path_parameter.order == PathOrder::ascending ? first < second : first > second;
  } else {
    return false;
  }
}

/// Compares tuples of steps. The first step in which one is simpler than the other decides.
template <class... Steps>
bool simpler_in_order([[maybe_unused]] const std::tuple<Steps...>& a, [[maybe_unused]] const std::tuple<Steps...>& b) {
  bool result = false;
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    static_cast<void>(
        (((result = simpler(std::get<I>(a), std::get<I>(b))) || simpler(std::get<I>(b), std::get<I>(a))) || ...));
  }(std::index_sequence_for<Steps...>());
  return result;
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

/// Floating-point values in the caller's scalar type.
template <class Scalar, DenseData Values>
auto in_scalar(const Values& values) {
  using Result = std::conditional_t<std::floating_point<typename Values::Scalar>, Scalar, typename Values::Scalar>;
  return Eigen::Matrix<Result, Eigen::Dynamic, VectorData<Values> ? 1 : Eigen::Dynamic>(values.template cast<Result>());
}

}  // namespace foldwise::detail
