#pragma once

#include <foldwise/detail/svg/scale.hpp>
#include <foldwise/io/svg_options.hpp>

namespace foldwise::detail::drawing {

using Values = std::vector<double>;

/// A line, a band, a cloud of points or several of these. Without a label it stays out of the legend.
struct Series {
  std::string label = {};
  Pen pen = {};
  Marker marker = Marker::none;
  bool is_joined = true;  ///< If so, x ascends and a NaN leaves a gap.
  Values x = {};          ///< Finite.
  Values y = {};          ///< Empty if there is only a band.
  Values lower = {};      ///< Empty if there is no band.
  Values upper = {};
};

/// A straight line across the chart.
struct Rule {
  std::string label;
  Pen pen;
  double x = not_a_number;  ///< NaN for a horizontal line.
  double y = not_a_number;  ///< On a vertical line, the point to ring.
};

/// What to draw, in the data's units.
struct Chart {
  std::string x_label;
  std::string y_label;
  std::vector<Series> series = {};  ///< The first lies on top.
  std::vector<Rule> rules = {};
  Values failures = {};  ///< Places on the horizontal axis that have no result.
  Extent y_extent = {};  ///< What the vertical axis should cover.
  bool x_is_log = false;
  bool y_is_log = false;
};

/// Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white. Dashes tell the later
/// rounds apart.
inline Pen nth_pen(Index n) {
  constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"};
  constexpr std::array dashes{"none", "7 5", "1 5"};
  return {at(colours, n % std::ssize(colours)), 2, at(dashes, n / std::ssize(colours) % std::ssize(dashes))};
}

/// The positions of the finite values, from the least value to the greatest.
inline Indices ascending(std::span<const double> values) {
  Values negated(values.begin(), values.end());
  for (double& value : negated) value = is_finite(value) ? -value : -infinity;
  Indices order = descending_order(negated);
  while (!order.empty() && !is_finite(at(values, order.back()))) order.pop_back();
  return order;
}

inline Values picked(std::span<const double> values, IndexSpan places) {
  Values result;
  result.reserve(places.size());
  for (const Index i : places) result.push_back(at(values, i));
  return result;
}

/// The finite values, ascending.
inline Values sorted(std::span<const double> values) { return picked(values, ascending(values)); }

inline bool is_log(AxisScale chosen, bool by_default) {
  return chosen == AxisScale::automatic ? by_default : chosen == AxisScale::log;
}

/// Covers every series.
inline Scale horizontal_scale(std::string_view caller, const Chart& chart) {
  Extent extent;
  bool has_zero = false;
  bool is_whole = true;
  for (const Series& series : chart.series) {
    for (const double x : series.x) {
      if (chart.x_is_log && x < 0)
        reject(caller, "x_scale is log, but ", x, " is among the values; none may be negative");
      has_zero = has_zero || x == 0;
      is_whole = is_whole && x == std::floor(x);
      if (x != 0 || !chart.x_is_log) extent.include(x);
    }
  }
  Scale scale = Scale::around(extent, chart.x_is_log, 0.03);
  scale.has_zero = has_zero && chart.x_is_log;
  scale.is_whole = is_whole;
  return scale;
}

inline Scale vertical_scale(const Chart& chart, const SvgOptions& options) {
  Extent extent = chart.y_extent;
  extent = {options.y_min.value_or(extent.low), options.y_max.value_or(extent.high)};
  if (extent.span() <= 0) {  // Nothing lies on the open side of a single limit.
    if (options.y_min) extent.high = extent.low == 0 ? 1 : extent.low + std::abs(extent.low);
    if (options.y_max) extent.low = extent.high == 0 ? -1 : extent.high - std::abs(extent.high) / 2;
  }
  Scale scale = Scale::around(extent, chart.y_is_log, 0.05);
  const Scale exact = Scale::around(extent, chart.y_is_log, 0);
  if (options.y_min) scale.low = exact.low;
  if (options.y_max) scale.high = exact.high;
  return scale;
}

/// Adds `value` to the vertical axis, if it can be shown there.
inline void cover(Chart& chart, double value) {
  if (value > 0 || !chart.y_is_log) chart.y_extent.include(value);
}

}  // namespace foldwise::detail::drawing
