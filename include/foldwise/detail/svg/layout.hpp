#pragma once

#include <foldwise/detail/svg/marks.hpp>

namespace foldwise::detail::drawing {

/// The key to a chart, set in rows like words in a paragraph.
class Legend {
 public:
  static constexpr double row_height = 19;

  /// Entries that do not fit in `room` are replaced by one that counts them.
  Legend(const Chart& chart, Pixel room) : room_(room) {
    for (const Series& series : chart.series)
      add({series.label, series.pen, series.marker, series.is_joined && !series.y.empty(), !series.lower.empty()});
    add({chart.reference.label, chart.reference.pen, Marker::none, true});
    if (!chart.failures.empty()) add({"failed", {}, Marker::cross});

    const auto is_outside = [&](const Entry& entry) { return entry.at.y + row_height > room.y; };
    if (entries_.empty() || !is_outside(entries_.back())) return;
    const std::size_t count = entries_.size();
    const double last_start = room.x - key_width - text_width(join({"and ", count, " more"}));
    Pixel place;
    do {
      place = entries_.back().at;
      entries_.pop_back();
    } while (place.y + row_height > room.y || place.x > last_start);
    entries_.push_back({.label = join({"and ", count - entries_.size(), " more"}), .at = place});
  }

  [[nodiscard]] double height() const { return entries_.empty() ? 0 : entries_.back().at.y + row_height; }

  void draw(Canvas& canvas, Pixel corner) const {
    for (const Entry& entry : entries_) {
      const double x = corner.x + entry.at.x;
      const double y = corner.y + entry.at.y + row_height / 2;
      if (entry.has_band)
        canvas.fill("key", join({"M", coordinates({x, y - 6}), "h22v12h-22z"}), entry.pen.colour, band_opacity);
      if (entry.has_line) canvas.stroke("key", polyline({{x + 1, y}, {x + 21, y}}), entry.pen);
      canvas.fill("key", marker_path(entry.marker, {x + 11, y}), entry.pen.colour);
      canvas.text("legend", {x + key_width, y}, "start", entry.label);
    }
  }

 private:
  static constexpr double key_width = 28;

  struct Entry {
    std::string label;
    Pen pen = {};
    Marker marker = Marker::none;
    bool has_line = false;
    bool has_band = false;
    Pixel at = {};
  };

  void add(Entry entry) {
    if (entry.label.empty()) return;
    entry.label = shortened(entry.label, std::min(room_.x - key_width, 360.0));
    const double width = key_width + text_width(entry.label);
    if (next_.x > 0 && next_.x + width > room_.x) next_ = {0, next_.y + row_height};
    entry.at = next_;
    next_.x += width + 14;
    entries_.push_back(std::move(entry));
  }

  Pixel room_;
  Pixel next_;
  std::vector<Entry> entries_;
};

/// An axis's label, with the offset that its ticks leave out.
inline std::string axis_label(std::string_view name, double offset, double room) {
  const std::string suffix = offset == 0 ? "" : join({offset > 0 ? " - " : " + ", short_number(std::abs(offset), 15)});
  return shortened(name, room - text_width(suffix)) + suffix;
}

/// Labels as many of the positions 0, 1, 2, ... as have room on `length` pixels.
inline Ticks named_ticks(const std::vector<std::string>& names, double length) {
  const double each = length / to_double(std::ssize(names));
  const auto stride = static_cast<Index>(std::ceil(36 / each));
  Ticks ticks;
  for (Index k = 0; k < std::ssize(names); k += stride)
    ticks.marks.push_back({to_double(k), shortened(at(names, k), each * to_double(stride) - 2)});
  return ticks;
}

inline void draw_axes(Canvas& canvas, const PlotArea& area, const Ticks& x_ticks, const Ticks& y_ticks) {
  std::string grid;
  for (const Tick& tick : x_ticks.marks) {
    const double x = area.x(tick.value);
    grid += polyline({{x, area.top}, {x, area.bottom() + 4}});
    const double middle = std::min(x, area.right() + 20 - text_width(tick.label) / 2);
    canvas.text("x-tick", {middle, area.bottom() + 15}, "middle", tick.label);
  }
  for (const Tick& tick : y_ticks.marks) {
    const double y = area.y(tick.value);
    grid += polyline({{area.left - 4, y}, {area.right(), y}});
    canvas.text("y-tick", {area.left - 8, y}, "end", tick.label);
  }
  canvas.stroke("grid", grid, {"#e4e4e4"});
  std::string axes = polyline({{area.left, area.top}, {area.left, area.bottom()}});
  if (area.x_scale.has_zero) {  // Two slashes break the axis between 0 and the logarithms.
    axes += join({"H", std::round(area.left + 0.7 * Scale::zero_share * area.width), "m-2 5l4-10m1 10l4-10m-2 5"});
  }
  canvas.stroke("axes", join({axes, "H", area.right()}), {"#555555"});
}

inline void draw_data(Canvas& canvas, const PlotArea& area, const Chart& chart) {
  const std::vector<Series>& all = chart.series;
  canvas.begin_clip({area.left, area.top}, {area.width, area.height});
  for (std::size_t k = all.size(); k-- > 0;) draw_band(canvas, area, all[k]);
  const ReferenceLine& reference = chart.reference;
  if (!reference.label.empty()) {
    const Pixel from =
        is_nan(reference.x) ? Pixel{area.left, area.y(reference.y)} : Pixel{area.x(reference.x), area.top};
    const Pixel to = is_nan(reference.x) ? Pixel{area.right(), from.y} : Pixel{from.x, area.bottom()};
    canvas.stroke("rule", polyline({from, to}), reference.pen);
  }
  canvas.end_clip();
  for (std::size_t k = all.size(); k-- > 0;) draw_markers(canvas, area, all[k]);
  canvas.begin_clip({area.left, area.top}, {area.width, area.height});
  for (std::size_t k = all.size(); k-- > 0;) draw_line(canvas, area, all[k]);
  canvas.end_clip();

  std::string rug;
  for (const double x : chart.rug) rug += polyline({{area.x(x), area.bottom()}, {area.x(x), area.bottom() - 7}});
  canvas.stroke("rug", rug, {}, 0.5);

  if (!is_nan(reference.x) && area.shows(reference.y)) {
    const std::string centre = coordinates({area.x(reference.x), area.y(reference.y)});
    canvas.stroke("winner", join({"M", centre, "m-8 0a8 8 0 0 0 16 0a8 8 0 0 0-16 0"}), {reference.pen.colour, 1.5});
  }
  for (const bool above : {true, false}) draw_off_scale(canvas, area, all, above);
  Values used;
  std::string crosses;
  for (const double x : chart.failures) {
    if (take_room(used, area.x(x), 9)) crosses += marker_path(Marker::cross, {area.x(x), area.bottom() - 8});
  }
  canvas.fill("failed", crosses, Pen{}.colour);
}

/// Lays out and draws a chart. From the top, it has the title, the legend, the plot area, the ticks and the label.
inline std::string draw_chart(std::string_view caller, const Chart& chart, const SvgOptions& options) {
  constexpr double edge = 12;
  const double width = options.width;
  const double height = options.height;
  const std::string& x_name = options.x_label.empty() ? chart.x_label : options.x_label;
  const std::string& y_name = options.y_label.empty() ? chart.y_label : options.y_label;

  const Legend legend(chart, {width - 2 * edge, height / 4});
  const double legend_top = options.title.empty() ? edge : edge + 24;
  PlotArea area{horizontal_scale(caller, chart), vertical_scale(chart, options)};
  area.top = legend_top + legend.height() + 22;
  area.height = height - 50 - area.top;
  const Ticks y_ticks = area.y_scale.ticks(area.height, false);
  double widest = 0;
  for (const Tick& tick : y_ticks.marks) widest = std::max(widest, text_width(tick.label));
  area.left = std::ceil(edge + 30 + widest);
  area.width = width - 2 * edge - area.left;
  const Ticks x_ticks =
      chart.x_names.empty() ? area.x_scale.ticks(area.width, true) : named_ticks(chart.x_names, area.width);

  Canvas canvas(options.width, options.height,
                options.title.empty() ? join({y_name, " against ", x_name}) : options.title);
  canvas.text("title", {edge, edge + 9}, "start", shortened(options.title, (width - 2 * edge) / 1.45),
              R"(font-size="15" font-weight="bold")");
  legend.draw(canvas, {edge, legend_top});
  draw_axes(canvas, area, x_ticks, y_ticks);
  canvas.text("x-label", {area.left + area.width / 2, height - 14}, "middle",
              axis_label(x_name, x_ticks.offset, area.width));
  canvas.text("y-label", {-(area.top + area.height / 2), edge + 4}, "middle",
              axis_label(y_name, y_ticks.offset, area.height + 60), R"-(transform="rotate(-90)")-");
  draw_data(canvas, area, chart);
  return canvas.document();
}

}  // namespace foldwise::detail::drawing
