#pragma once

#include <foldwise/detail/svg/scale.hpp>
#include <foldwise/io/svg_options.hpp>

namespace foldwise::detail::drawing {

/// A line, a band, a cloud of points or several of these. Without a label it stays out of the legend.
struct Series {
  std::string label = {};
  Pen pen = {};
  Marker marker = Marker::none;
  bool is_joined = true;  ///< In a joined series, x ascends and a NaN in y leaves a gap.
  Values x = {};          ///< These are all finite.
  Values y = {};          ///< This is empty if there is only a band.
  Values lower = {};      ///< Both edges are empty if there is no band.
  Values upper = {};
};

/// A straight line across the chart, which is horizontal if `x` is NaN. A vertical one has a ring at `y`.
struct ReferenceLine {
  std::string label = {};  ///< An empty label means that there is no line.
  Pen pen = {};
  double x = not_a_number;
  double y = not_a_number;
};

/// What to draw, in the data's units.
struct Chart {
  std::string x_label;
  std::string y_label;
  std::vector<Series> series = {};  ///< The first lies on top.
  ReferenceLine reference = {};
  Values failures = {};                   ///< Places on the horizontal axis that have no result.
  Extent y_extent = {};                   ///< What the vertical axis should cover.
  Values rug = {};                        ///< Places on the horizontal axis where the data lie.
  std::vector<std::string> x_names = {};  ///< If given, they label the positions 0, 1, 2, ... of that axis.
  bool x_is_log = false;
  bool y_is_log = false;
};

/// Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white. When the colours repeat,
/// the dashes change.
inline Pen nth_pen(Index n) {
  constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"};
  constexpr std::array dashes{"none", "7 5", "1 5"};
  return {at(colours, n % std::ssize(colours)), 2, at(dashes, n / std::ssize(colours) % std::ssize(dashes))};
}

/// The positions of the finite values, from the least value to the greatest.
inline Indices ascending_order(std::span<const double> values) {
  Values negated(values.begin(), values.end());
  for (double& value : negated) value = is_finite(value) ? -value : -infinity;
  Indices order = descending_order(negated);
  while (!order.empty() && !is_finite(at(values, order.back()))) order.pop_back();
  return order;
}

inline Values values_at(std::span<const double> values, IndexSpan places) {
  Values result;
  for (const Index i : places) result.push_back(at(values, i));
  return result;
}

/// The finite values, ascending.
inline Values sorted(std::span<const double> values) { return values_at(values, ascending_order(values)); }

inline bool is_log(AxisScale chosen, bool by_default) {
  return chosen == AxisScale::automatic ? by_default : chosen == AxisScale::log;
}

/// Makes a horizontal scale that covers every series.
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
  if (!chart.x_names.empty()) return {-0.5, to_double(std::ssize(chart.x_names)) - 0.5};
  Scale scale = Scale::around(extent, chart.x_is_log, 0.03);
  scale.has_zero = has_zero && chart.x_is_log;
  scale.is_whole = is_whole;
  return scale;
}

inline Scale vertical_scale(const Chart& chart, const SvgOptions& options) {
  Extent extent = chart.y_extent;
  extent = {options.y_min.value_or(extent.low), options.y_max.value_or(extent.high)};
  if (extent.span() <= 0) {  // Only one limit is set, and no data lies within it.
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

inline void check_options(std::string_view caller, const SvgOptions& options) {
  const auto check_size = [&](const char* name, int size) {
    if (size < 300 || size > 4000) reject(caller, name, " is ", size, "; it must be from 300 to 4000");
  };
  const auto check_end = [&](const char* name, std::optional<double> end) {
    if (end && !is_finite(*end)) reject(caller, name, " is ", *end, "; it must be finite");
    if (end && *end <= 0 && options.y_scale == AxisScale::log)
      reject(caller, name, " is ", *end, "; on a log axis it must be positive");
  };
  check_size("width", options.width);
  check_size("height", options.height);
  check_end("y_min", options.y_min);
  check_end("y_max", options.y_max);
  if (options.y_min && options.y_max && *options.y_min >= *options.y_max)
    reject(caller, "y_min is ", *options.y_min, " and y_max is ", *options.y_max, "; y_min must be the lesser");
}

}  // namespace foldwise::detail::drawing
