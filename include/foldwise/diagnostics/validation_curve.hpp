#pragma once

#include <foldwise/detail/curves/curve_scores.hpp>
#include <foldwise/selection/grid_search.hpp>

namespace foldwise {

/// The training and validation scores of each estimator in a grid of one numeric axis, from one set of fits.
template <class Factory, class Value, FeatureData X, DenseData Y, class S, Metric M>
  requires std::is_arithmetic_v<Value>
[[nodiscard]] ValidationCurve validation_curve(const Grid<Factory, Value>& grid, const X& x, const Y& y,
                                               const S& splitter, const M& metric, const Options& options = {}) {
  using namespace detail;
  using E = typename Grid<Factory, Value>::value_type;
  constexpr const char* caller = "validation_curve";
  ValidationCurve curve;
  if constexpr (check_types<E, X, Y, S, M>()) {
    const auto inputs = checked_inputs<E>(caller, x, y, context_from(options));
    const Folds folds = folds_of(inputs.data, splitter);
    Search search(listed(caller, grid), inputs, folds, options.progress);
    const std::vector<ScoreTable> tables = search.score_to_choose(metric, {Side::test, Side::training});
    curve.best_index = choose_estimator(caller, tables[0], options.selection, search.candidates());
    curve.axis = grid.labels(0).names.front();
    curve.values.resize(std::ssize(grid));
    for (Index i = 0; i < curve.values.size(); ++i)
      curve.values[i] = static_cast<double>(std::get<0>(grid.parameters(i)));
    curve.left_out_folds = tables[0].left_out().folds;
    set_metric(curve, tables[0].metric());
    curve.validation = curve_scores(tables[0].scores(), tables[0].fold_weights());
    curve.training = curve_scores(tables[1].scores(), tables[1].fold_weights());
  }
  return curve;
}

/// With the default metric of `grid_search`.
template <class Factory, class Value, FeatureData X, DenseData Y, class S>
  requires std::is_arithmetic_v<Value>
[[nodiscard]] ValidationCurve validation_curve(const Grid<Factory, Value>& grid, const X& x, const Y& y,
                                               const S& splitter, const Options& options = {}) {
  return validation_curve(grid, x, y, splitter, detail::DefaultCriterion{}, options);
}

}  // namespace foldwise
