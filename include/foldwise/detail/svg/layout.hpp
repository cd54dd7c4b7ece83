#pragma once

#include <foldwise/detail/svg/legend.hpp>

namespace foldwise::detail::drawing {

/// An axis's label, with the offset that its ticks leave out.
inline std::string axis_label(std::string_view name, double offset, double room) {
  const std::string suffix = offset == 0 ? "" : join({offset > 0 ? " - " : " + ", short_number(std::abs(offset), 15)});
  return shortened(name, room - text_width(suffix)) + suffix;
}

inline void draw_axes(Canvas& canvas, const Frame& frame, const Ticks& x_ticks, const Ticks& y_ticks) {
  std::string grid;
  for (const Tick& tick : x_ticks.marks) {
    const double x = frame.x(tick.value);
    grid += through({{x, frame.top}, {x, frame.bottom() + 4}});
    const double middle = std::min(x, frame.right() + 20 - text_width(tick.label) / 2);
    canvas.text("x-tick", {middle, frame.bottom() + 15}, "middle", tick.label);
  }
  for (const Tick& tick : y_ticks.marks) {
    const double y = frame.y(tick.value);
    grid += through({{frame.left - 4, y}, {frame.right(), y}});
    canvas.text("y-tick", {frame.left - 8, y}, "end", tick.label);
  }
  canvas.stroke("grid", grid, {"#e4e4e4"});
  std::string axes = through({{frame.left, frame.top}, {frame.left, frame.bottom()}});
  if (frame.x_scale.has_zero) {  // Two slashes break the axis between 0 and the logarithms.
    axes += join({"H", std::round(frame.left + 0.7 * Scale::zero_room * frame.width), "m-2 5l4-10m1 10l4-10m-2 5"});
  }
  canvas.stroke("axes", join({axes, "H", frame.right()}), {"#555555"});
}

inline void draw_data(Canvas& canvas, const Frame& frame, const Chart& chart) {
  const std::vector<Series>& all = chart.series;
  canvas.begin_clip({frame.left, frame.top}, {frame.width, frame.height});
  for (std::size_t k = all.size(); k-- > 0;) draw_band(canvas, frame, all[k]);
  for (const Rule& rule : chart.rules) {
    const bool is_level = is_nan(rule.x);
    const Pixel from = is_level ? Pixel{frame.left, frame.y(rule.y)} : Pixel{frame.x(rule.x), frame.top};
    const Pixel to = is_level ? Pixel{frame.right(), from.y} : Pixel{from.x, frame.bottom()};
    canvas.stroke("rule", through({from, to}), rule.pen);
  }
  canvas.end_clip();
  for (std::size_t k = all.size(); k-- > 0;) draw_markers(canvas, frame, all[k]);
  canvas.begin_clip({frame.left, frame.top}, {frame.width, frame.height});
  for (std::size_t k = all.size(); k-- > 0;) {
    if (all[k].is_joined) draw_line(canvas, frame, all[k]);
  }
  canvas.end_clip();

  for (const Rule& rule : chart.rules) {
    if (is_nan(rule.x) || !frame.shows(rule.y)) continue;
    const std::string centre = coordinates({frame.x(rule.x), frame.y(rule.y)});
    canvas.stroke("winner", join({"M", centre, "m-8 0a8 8 0 0 0 16 0a8 8 0 0 0-16 0"}), {rule.pen.colour, 1.5});
  }
  for (const bool above : {true, false}) draw_off_scale(canvas, frame, all, above);
  EdgeRoom room;
  std::string crosses;
  for (const double x : chart.failures) {
    if (room.take(frame.x(x), 9)) crosses += outline(Marker::cross, {frame.x(x), frame.bottom() - 8});
  }
  canvas.fill("failed", crosses, Pen{}.colour);
}

/// From the top: the title, the legend, the frame, the ticks and the label.
inline std::string draw_chart(std::string_view caller, const Chart& chart, const SvgOptions& options) {
  constexpr double edge = 12;
  const double width = options.width;
  const double height = options.height;
  const std::string& x_name = options.x_label.empty() ? chart.x_label : options.x_label;
  const std::string& y_name = options.y_label.empty() ? chart.y_label : options.y_label;

  const Legend legend(chart, {width - 2 * edge, height / 4});
  const double legend_top = options.title.empty() ? edge : edge + 24;
  Frame frame{horizontal_scale(caller, chart), vertical_scale(chart, options)};
  frame.top = legend_top + legend.height() + 22;
  frame.height = height - 50 - frame.top;
  const Ticks y_ticks = frame.y_scale.ticks(frame.height, false);
  double widest = 0;
  for (const Tick& tick : y_ticks.marks) widest = std::max(widest, text_width(tick.label));
  frame.left = std::ceil(edge + 30 + widest);
  frame.width = width - 2 * edge - frame.left;
  const Ticks x_ticks = frame.x_scale.ticks(frame.width, true);

  Canvas canvas(options.width, options.height,
                options.title.empty() ? join({y_name, " against ", x_name}) : options.title);
  canvas.text("title", {edge, edge + 9}, "start", shortened(options.title, (width - 2 * edge) / 1.45),
              R"(font-size="15" font-weight="bold")");
  legend.draw(canvas, {edge, legend_top});
  draw_axes(canvas, frame, x_ticks, y_ticks);
  canvas.text("x-label", {frame.left + frame.width / 2, height - 14}, "middle",
              axis_label(x_name, x_ticks.offset, frame.width));
  canvas.text("y-label", {-(frame.top + frame.height / 2), edge + 4}, "middle",
              axis_label(y_name, y_ticks.offset, frame.height + 60), R"-(transform="rotate(-90)")-");
  draw_data(canvas, frame, chart);
  return canvas.document();
}

}  // namespace foldwise::detail::drawing
