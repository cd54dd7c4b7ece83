#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/svg/layout.hpp>
#include <foldwise/io/svg.hpp>

namespace foldwise::detail::drawing {

/// The chart of one term. A curve runs from the first percentile of its column to the 99th, since a long tail would
/// leave the other rows no room.
inline Chart term_chart(const std::vector<AdditiveTerm>& terms, const LinearFits& fits, Index j) {
  constexpr int steps = 200;
  const AdditiveTerm& term = at(terms, j);
  Chart chart{.x_label = term.column.name, .y_label = fits.link == Link::logit ? "effect on the log odds" : "effect"};
  Series series{.pen = nth_pen(0)};
  Values values;
  if (term.shape == AdditiveTerm::Shape::category) {
    values = term.knots;
    for (const double code : values) {
      series.x.push_back(to_double(std::ssize(chart.x_names)));
      chart.x_names.push_back(level_name(term.column, code));
    }
    series.is_joined = false;
    series.marker = Marker::circle;
  } else {
    const Index tail = term.rug.size() > 3 && term.rug[1] < term.rug[term.rug.size() - 2] ? 1 : 0;
    chart.rug = term.rug.empty() ? term.knots : Values(term.rug.begin() + tail, term.rug.end() - tail);
    for (int step = 0; step <= steps; ++step)
      values.push_back(std::lerp(chart.rug.front(), chart.rug.back(), static_cast<double>(step) / steps));
    series.x = values;
  }
  if (!values.empty()) {
    const VectorXd effects = term_effects(terms, fits, j, Numbers(values));
    series.y.assign(effects.data(), effects.data() + effects.size());
  }
  chart.series.push_back(std::move(series));
  return chart;
}

/// The panels share their vertical scale, so that the sizes of the effects can be compared.
FOLDWISE_ENTRY std::string draw_terms(std::string_view caller, const std::vector<AdditiveTerm>& terms,
                                      const LinearFits& fits, const SvgOptions& options) {
  constexpr int least_panel_width = 340;
  check_options(caller, options);
  if (options.x_scale == AxisScale::log || options.y_scale == AxisScale::log)
    reject(caller, "the terms of an additive model cannot have a log axis");
  const int count = static_cast<int>(terms.size());
  if (!options.feature_names.empty()) check_names(caller, options.feature_names, count);
  std::vector<Chart> charts;
  Extent effects{0, 0};
  for (Index j = 0; j < count; ++j) {
    Chart& chart = charts.emplace_back(term_chart(terms, fits, j));
    if (!options.feature_names.empty()) chart.x_label = at(options.feature_names, j);
    for (const double effect : chart.series.front().y) effects.include(effect);
  }

  const int across = std::max(1, std::min(count, options.width / least_panel_width));
  const SvgOptions panel{.y_label = options.y_label,
                         .y_min = options.y_min,
                         .y_max = options.y_max,
                         .width = options.width / across,
                         .height = std::max(200, options.height * 3 / 5)};
  const int top = options.title.empty() ? 0 : 30;
  Canvas canvas(options.width, top + panel.height * std::max(1, (count + across - 1) / across),
                options.title.empty() ? "the terms of an additive model" : options.title);
  canvas.text("title", {12, 21}, "start", shortened(options.title, (options.width - 24) / 1.45),
              R"(font-size="15" font-weight="bold")");
  for (int j = 0; j < count; ++j) {
    const int row = j / across;
    at(charts, j).y_extent = effects;
    canvas.place({to_double(j % across) * panel.width, top + to_double(row) * panel.height},
                 draw_chart(caller, at(charts, j), panel));
  }
  return canvas.document();
}

}  // namespace foldwise::detail::drawing
