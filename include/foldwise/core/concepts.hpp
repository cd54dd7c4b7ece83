#pragma once

#include <Eigen/SparseCore>
#include <concepts>
#include <foldwise/core/types.hpp>
#include <ranges>
#include <type_traits>

namespace foldwise {

/// An Eigen matrix, array, map or expression of numbers.
template <class X>
concept DenseData =
    requires(const X& x) { []<class D>(const Eigen::DenseBase<D>&) {}(x); } && std::is_arithmetic_v<typename X::Scalar>;

/// An Eigen sparse matrix or sparse expression.
template <class X>
concept SparseData = std::same_as<typename X::StorageKind, Eigen::Sparse> && std::is_arithmetic_v<typename X::Scalar>;

/// Features: one row per sample.
template <class X>
concept FeatureData = DenseData<X> || SparseData<X>;

/// Dense data that is known at compile time to be a single column (or row).
template <class Y>
concept VectorData = DenseData<Y> && (Y::IsVectorAtCompileTime != 0);

/// The rows to fit on and the rows to score on.
struct Split {
  std::vector<Index> train;
  std::vector<Index> test;

  friend bool operator==(const Split&, const Split&) = default;
};

namespace detail {

// Eigen converts a sparse matrix to a dense one, and a matrix to a vector, without being asked. That a call compiles
// therefore says nothing, and a type must declare that it handles these.
template <class T>
concept AcceptsSparse = T::accepts_sparse;
/// It takes NaN in X for a missing value, and rejects other values that are not finite by itself.
template <class T>
concept AcceptsMissing = T::accepts_missing;

template <class T, class X>
concept AcceptsFeatures = !SparseData<X> || AcceptsSparse<T>;
template <class T, class Y>
concept AcceptsTargets = VectorData<Y> || T::accepts_multiple_targets;

template <class T>
concept ThreadSafe = T::thread_safe;

template <class T, class X>
concept Transforms = requires(const T& fitted, const X& x) {
  { fitted.transform(x) } -> FeatureData;
};

template <class M>
concept GivesProbabilities = requires(const M& model, const Eigen::MatrixXd& x) {
  { model.predict_proba(x) } -> DenseData;
};

/// The scalar of predictions and transformed columns: float for float input, otherwise double.
template <class X>
using OutputScalar = std::conditional_t<std::same_as<typename X::Scalar, float>, float, double>;

}  // namespace detail

/// A fitted model: `predict(X)` gives one value (or one row of values) per row.
template <class M, class X = Eigen::MatrixXd>
concept Predictor = requires(const M& model, const X& x) {
  { model.predict(x) } -> DenseData;
};

/// Settings whose const `fit(X, y)` returns a separate model. It may also have `fit(X, y, weights)`.
template <class E, class X = Eigen::MatrixXd, class Y = Eigen::VectorXd>
concept Estimator = std::copy_constructible<E> && detail::AcceptsFeatures<E, X> && detail::AcceptsTargets<E, Y> &&
                    requires(const E& estimator, const X& x, const Y& y) {
                      { estimator.fit(x, y) } -> Predictor<X>;
                    };

/// Settings whose const `fit(X)` or `fit(X, y)` returns a value with `transform(X)`. Either may end with `Weights`.
template <class T, class X = Eigen::MatrixXd>
concept Transformer = std::copy_constructible<T> && detail::AcceptsFeatures<T, X> &&
                      (requires(const T& transformer, const X& x) {
                        { transformer.fit(x) } -> detail::Transforms<X>;
                      } || requires(const T& transformer, const X& x, const Eigen::VectorXd& y) {
                        { transformer.fit(x, y) } -> detail::Transforms<X>;
                      });

/// `split(y)` gives a sized range of `Split`.
template <class S>
concept Splitter = requires(const S& splitter, const Eigen::VectorXd& y) {
  { splitter.split(y) } -> std::ranges::sized_range;
  requires std::convertible_to<std::ranges::range_reference_t<decltype(splitter.split(y))>, Split>;
};

/// `metric(y, predictions)` gives a score: lower is better, unless the type declares
/// `static constexpr bool higher_is_better = true`. It may also take weights, last.
template <class F>
concept Metric = requires(const F& metric, const Eigen::VectorXd& y) {
  { metric(y, y) } -> std::convertible_to<double>;
};

/// The model that `E::fit` returns on doubles.
template <class E, class X = Eigen::MatrixXd, class Y = Eigen::VectorXd>
using ModelOf =
    std::remove_cvref_t<decltype(std::declval<const E&>().fit(std::declval<const X&>(), std::declval<const Y&>()))>;

/// A type whose shortcuts may be used in place of its plain calls: it declares `using fast_paths_of = ItsOwnName;`.
/// A derived type inherits the name of its base, so what it overrides is never bypassed.
template <class T>
concept OptsIn = std::same_as<typename T::fast_paths_of, T>;

}  // namespace foldwise
