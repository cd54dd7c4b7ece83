#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/core/row_selection.hpp>
#include <foldwise/extending/training_set.hpp>

// Refinements of the concepts by which a type offers a shortcut. Each must give what its plain calls give.
namespace foldwise {

/// The alphas over which a model changes on some data.
struct AlphaRange {
  double largest = 1;
  double least = 1e-3;
  /// A far smaller alpha, if its fit is cheap. Nearly collinear features may enter only after a long flat stretch of
  /// the path, so a search extends its range if this alpha scores better.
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

/// The order in which a path takes its values. It starts at the simplest model.
enum class PathOrder : std::uint8_t { descending, ascending };

/// The setting along which an estimator has a path, if that is not its `double alpha`. An estimator declares
/// `static constexpr PathParameter path_parameter{&Own::components, "components", PathOrder::ascending};`.
template <class E, class Value>
struct PathParameter {
  constexpr PathParameter(Value E::* its_member, const char* its_name, PathOrder its_order = PathOrder::descending)
      : member(its_member), name(its_name), order(its_order) {}

  Value E::* member;
  const char* name;
  PathOrder order;
};

/// It can solve for many values of its path parameter at once. They are given in the path's order.
template <class E>
concept PathEstimator =
    MomentEstimator<E> && (requires { E::path_parameter.member; } || std::same_as<decltype(E::alpha), double>) &&
    requires(const E& estimator, const TrainingSet& set, std::span<const double> values) {
      { estimator.solve_path(set, values) } -> std::same_as<LinearFits>;
    };

/// Asks for each row's prediction by the model fitted on all the other rows.
struct LeaveOneOutRequest {
  const TrainingSet& set;
  /// The values of the path, in its order. An estimator that has no path gets one, which it ignores.
  std::span<const double> alphas;
  /// Null, or what made `set.map()`, which has to be fitted without the row too. Only an estimator that declares
  /// `leave_one_out_refits_map` is asked behind a map.
  const std::function<AffineMap(const ColumnSummary&)>* fit_map;
  /// `deliver(rows, first_alpha, predictions)`, from any thread. The predictions have a column for each of `rows`,
  /// and a row for each target at each alpha from `first_alpha` on. A row that is not delivered at every alpha, or
  /// whose first prediction in a delivery is NaN, is refitted.
  std::function<void(std::span<const Index>, Index, const Eigen::MatrixXd&)> deliver;
};

/// It has a leave-one-out formula.
template <class E>
concept LeaveOneOutEstimator = MomentEstimator<E> && requires(const E& estimator, const LeaveOneOutRequest& request) {
  estimator.leave_one_out(request);
};

/// Its formula also leaves the row out of a scaler that precedes it.
template <class E>
concept RefitsMap = LeaveOneOutEstimator<E> && E::leave_one_out_refits_map;

/// A transformer that is a per-column affine map, determined by the columns' means and variances. `fit_columns`
/// returns what `fit` does.
template <class T>
concept AffineTransformer = Shareable<T> && requires(const T& transformer, const ColumnSummary& columns) {
  { transformer.fit_columns(columns).affine_map() } -> std::convertible_to<AffineMap>;
};

}  // namespace foldwise
