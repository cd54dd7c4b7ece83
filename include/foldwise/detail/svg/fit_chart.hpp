#pragma once

#include <foldwise/io/fit_plot.hpp>

namespace foldwise::detail::drawing {

/// The values that can share an axis: all but those twenty times as far out as the bulk of them is wide.
inline Extent comparable_values(Values values) {
  std::erase_if(values, [](double value) { return !is_finite(value); });
  if (values.size() < 5) return {-infinity, infinity};
  const auto ranked = [&](Index rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return at(values, rank);
  };
  const Index tail = divide_up(std::ssize(values), 50);
  const Extent bulk{ranked(tail), ranked(std::ssize(values) - 1 - tail)};
  if (bulk.span() == 0) return {-infinity, infinity};
  return {bulk.low - 20 * bulk.span(), bulk.high + 20 * bulk.span()};
}

/// Gives each label a style. The first points are grey and black, so that the curves stand out.
inline void choose_styles(std::vector<Series>& all) {
  constexpr std::array point_colours{"#777777", "#000000", "#E69F00", "#56B4E9"};
  constexpr std::array markers{Marker::circle, Marker::diamond, Marker::square};
  Index clouds = 0;
  Index curves = 0;
  std::vector<const Series*> firsts;
  for (Series& series : all) {
    const auto first = std::find_if(firsts.begin(), firsts.end(), [&](const Series* other) {
      return other->is_joined == series.is_joined && other->label == series.label;
    });
    if (first != firsts.end()) {
      series.pen = (*first)->pen;
      series.marker = (*first)->marker;
      series.label.clear();
      continue;
    }
    firsts.push_back(&series);
    if (series.is_joined) {
      series.pen = nth_pen(curves++);
    } else {
      series.pen.colour = at(point_colours, clouds % std::ssize(point_colours));
      series.marker = at(markers, clouds++ % std::ssize(markers));
    }
  }
}

/// The points decide the vertical axis, and a curve may widen it only a little.
inline Chart chart_of(std::string_view caller, const FitPlot& plot, const SvgOptions& options) {
  if (plot.series().empty()) reject(caller, "the plot is empty; add points or a curve");
  Chart chart{.x_label = "x", .y_label = "y", .series = plot.series()};
  chart.x_is_log = is_log(options.x_scale, false);
  chart.y_is_log = is_log(options.y_scale, false);
  choose_styles(chart.series);

  Values points;
  Values curves;
  for (const Series& series : chart.series) {
    Values& values = series.is_joined ? curves : points;
    values.insert(values.end(), series.y.begin(), series.y.end());
  }
  const Values& leading = points.empty() ? curves : points;
  const Extent comparable = chart.y_is_log ? Extent{0, infinity} : comparable_values(leading);
  for (const double value : leading) {
    if (comparable.contains(value)) cover(chart, value);
  }
  const Scale widest = Scale::around(chart.y_extent, chart.y_is_log, 0.2);
  for (const double value : curves) {
    if (Extent{widest.low, widest.high}.contains(value)) cover(chart, value);
  }
  return chart;
}

}  // namespace foldwise::detail::drawing
