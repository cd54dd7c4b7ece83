#include <foldwise/detail/svg/layout.hpp>
#include <foldwise/io/svg.hpp>

namespace foldwise {
namespace detail::drawing {

/// The range of values that can share an axis. An outlier lies more than 20 times the width of the central 96% away.
inline Extent comparable_values(const Values& all) {
  Values values;
  for (const double value : all) {
    if (is_finite(value)) values.push_back(value);
  }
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

/// Gives each label a style and one entry in the legend. The first points are grey and black, so that curves stand out.
inline std::vector<Series> styled_series(const std::vector<FitPlot::Data>& all) {
  constexpr std::array point_colours{"#777777", "#000000", "#E69F00", "#56B4E9"};
  constexpr std::array markers{Marker::circle, Marker::diamond, Marker::square};
  Index scatters = 0;
  Index curves = 0;
  std::vector<Series> result;
  for (const FitPlot::Data& data : all) {
    std::size_t first = 0;
    while (all[first].is_joined != data.is_joined || all[first].label != data.label) ++first;
    Series series{
        .label = first == result.size() ? data.label : "", .is_joined = data.is_joined, .x = data.x, .y = data.y};
    if (first < result.size()) {
      series.pen = result[first].pen;
      series.marker = result[first].marker;
    } else if (series.is_joined) {
      series.pen = nth_pen(curves++);
    } else {
      series.pen.colour = at(point_colours, scatters % std::ssize(point_colours));
      series.marker = at(markers, scatters++ % std::ssize(markers));
    }
    result.push_back(std::move(series));
  }
  return result;
}

/// The points decide the vertical axis, and a curve may widen it only a little.
FOLDWISE_ENTRY std::string draw(std::string_view caller, const FitPlot& plot, const SvgOptions& options) {
  check_options(caller, options);
  if (plot.series().empty()) reject(caller, "the plot is empty; add points or a curve");
  Chart chart{.x_label = "x", .y_label = "y", .series = styled_series(plot.series())};
  chart.x_is_log = is_log(options.x_scale, false);
  chart.y_is_log = is_log(options.y_scale, false);

  Values points;
  Values curves;
  for (const Series& series : chart.series) {
    for (const double y : series.y) (series.is_joined ? curves : points).push_back(y);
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
  return draw_chart(caller, chart, options);
}

}  // namespace detail::drawing

FOLDWISE_ENTRY void FitPlot::add(const char* caller, bool is_joined, std::string label, const std::vector<double>& x,
                                 const std::vector<double>& y) {
  using namespace detail;
  if (x.size() != y.size())
    reject(caller, "x has ", x.size(), " values but y has ", y.size(), "; they need the same number");
  Indices order = is_joined ? drawing::ascending_order(x) : consecutive(std::ssize(x));
  erase_where(order, [&](Index i) { return !is_finite(at(x, i)); });
  series_.push_back({std::move(label), is_joined, drawing::values_at(x, order), drawing::values_at(y, order)});
}

FOLDWISE_ENTRY std::vector<double> FitPlot::curve_positions(const char* caller) const {
  constexpr int steps = 400;
  detail::drawing::Extent extent;
  for (const Data& data : series_) {
    for (const double value : data.x) extent.include(value);
  }
  if (extent.is_empty()) detail::reject(caller, "there are no points yet to give the range of x; add some first");
  const auto [low, high] = extent;
  std::vector<double> x{low, high};
  for (int step = 1; step < steps; ++step) {
    const double part = static_cast<double>(step) / steps;
    x.push_back(std::lerp(low, high, part));
    if (low > 0 && high > 100 * low) x.push_back(std::pow(low, 1 - part) * std::pow(high, part));
  }
  return x;
}

}  // namespace foldwise
