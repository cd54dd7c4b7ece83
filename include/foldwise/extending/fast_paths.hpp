#pragma once

#include <foldwise/core/row_selection.hpp>
#include <foldwise/extending/training_set.hpp>

// Refinements of the concepts by which a type offers a shortcut. Each must give what its plain calls give.
namespace foldwise {

/// The alphas over which a model changes on some data.
struct AlphaRange {
  double largest = 1;
  double least = 1e-3;
  /// A far smaller alpha, if its fit is cheap. Nearly collinear features may enter only after a long flat stretch of
  /// the path, and a better score here gives them away.
  std::optional<double> probe = {};
};

/// Opted in, comparable, and holding no data per row: equal values do the same on the same rows.
template <class T>
concept Shareable = OptsIn<T> && std::equality_comparable<T> && !detail::HoldsRowData<T>;

/// A linear estimator that can be fitted from a `TrainingSet`, and so from moments. Its `fit` returns `LinearModel`.
template <class E>
concept MomentEstimator = Shareable<E> && requires(const E& estimator, const TrainingSet& set) {
  { estimator.solve(set) } -> std::same_as<LinearFits>;
};

/// It can solve for many values of its member `alpha` at once. They are given in descending order.
template <class E>
concept PathEstimator =
    MomentEstimator<E> && requires(E estimator, const TrainingSet& set, std::span<const double> alphas) {
      { estimator.alpha } -> std::same_as<double&>;
      { std::as_const(estimator).solve_path(set, alphas) } -> std::same_as<LinearFits>;
    };

/// Asks for each row's prediction by the model fitted on all the other rows.
struct LeaveOneOutRequest {
  const TrainingSet& set;
  /// Descending. An estimator that has no path gets one, which it ignores.
  std::span<const double> alphas;
  /// Null, or what made `set.map()`: the map has to be fitted without the row too.
  const detail::Callback<AffineMap(const ColumnSummary&)>* fit_map;
  /// `deliver(rows, first_alpha, predictions)`, from any thread. An `Eigen::MatrixXd` variable serves. It has a column
  /// for each of `rows`, and a row for each target at each alpha from `first_alpha` on. A row that is not delivered at
  /// every alpha, or whose first prediction in a delivery is NaN, is refitted.
  detail::Callback<void(std::span<const Index>, Index, detail::ConstView)> deliver;
};

/// It has a leave-one-out formula.
template <class E>
concept LeaveOneOutEstimator = MomentEstimator<E> && requires(const E& estimator, const LeaveOneOutRequest& request) {
  estimator.leave_one_out(request);
};

/// A transformer that is a per-column affine map, determined by the columns' means and variances. `fit_columns`
/// returns what `fit` does.
template <class T>
concept AffineTransformer = Shareable<T> && requires(const T& transformer, const ColumnSummary& columns) {
  { transformer.fit_columns(columns).affine_map() } -> std::convertible_to<AffineMap>;
};

namespace detail {

/// An estimator that has no use for moments. If its minimum is unique it can start from a `TrainingSet::hint()`;
/// otherwise the start, which has seen the test rows, would choose among the minima.
template <class E>
concept IteratesOverRows = requires(const E& estimator) { estimator.has_strictly_convex_penalty(); };

/// A transformer whose columns are monomials that do not depend on the data.
template <class T>
concept Expansion = Shareable<T> && requires(const T& transformer, Index inputs) {
  { transformer.fit_width(inputs).monomials() } -> std::convertible_to<Monomials>;
};

}  // namespace detail
}  // namespace foldwise
