#pragma once

#include <foldwise/detail/svg/chart.hpp>

namespace foldwise::detail::drawing {

/// The rectangle that holds the data.
struct PlotArea {
  Scale x_scale;
  Scale y_scale;
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
  [[nodiscard]] double x(double value) const { return left + width * std::clamp(x_scale.fraction(value), 0.0, 1.0); }
  /// A value far off the scale is clamped for renderers, but stays far enough away for its line to look the same.
  [[nodiscard]] double y(double value) const {
    return bottom() - height * std::clamp(y_scale.fraction(value), -20.0, 21.0);
  }
  [[nodiscard]] bool shows(double value) const { return y_scale.shows(value); }
};

/// Returns the next unbroken segment of a line, and advances `i` past it. Of the points in one column of pixels, only
/// the first, the highest, the lowest and the last can be seen and are kept. A column that is all NaN ends the segment.
inline std::vector<Pixel> next_segment(const PlotArea& area, const Values& x, const Values& y, std::size_t& i) {
  std::vector<Pixel> segment;
  while (i < y.size()) {
    const double column = std::floor(area.x(x[i]));
    std::vector<Pixel> points;
    for (; i < y.size() && std::floor(area.x(x[i])) == column; ++i) {
      if (!is_nan(y[i])) points.push_back({area.x(x[i]), area.y(y[i])});
    }
    if (points.empty() && !segment.empty()) break;
    if (points.size() > 4) {
      const auto [high, low] =
          std::minmax_element(points.data(), &points.back() + 1, [](Pixel a, Pixel b) { return a.y < b.y; });
      points = {points.front(), *std::min(high, low), *std::max(high, low), points.back()};
    }
    for (const Pixel& point : points) segment.push_back(point);
  }
  return segment;
}

inline void draw_line(Canvas& canvas, const PlotArea& area, const Series& series) {
  std::string data;
  for (std::size_t i = 0; series.is_joined && i < series.y.size();)
    data += polyline(next_segment(area, series.x, series.y, i));
  canvas.stroke("line", data, series.pen);
}

inline constexpr double band_opacity = 0.16;

/// Draws the band, whose edges have their NaNs in the same places. A segment of one point becomes a bar.
inline void draw_band(Canvas& canvas, const PlotArea& area, const Series& series) {
  std::string data;
  for (std::size_t i = 0, j = 0; i < series.upper.size();) {
    std::vector<Pixel> points = next_segment(area, series.x, series.upper, i);
    const std::vector<Pixel> lower = next_segment(area, series.x, series.lower, j);
    if (points.empty() || lower.empty()) break;
    for (std::size_t k = lower.size(); k-- > 0;) points.push_back(lower[k]);
    if (points.size() == 2) {
      const double x = points[0].x;
      points = {{x - 4, points[0].y}, {x + 4, points[0].y}, {x + 4, points[1].y}, {x - 4, points[1].y}};
    }
    data += polyline(points) + "z";
  }
  canvas.fill("band", data, series.pen.colour, band_opacity);
}

/// Draws points that are too many to tell apart as the cells of a grid, which are darker where there are more.
inline void draw_density(Canvas& canvas, const PlotArea& area, const std::vector<Pixel>& points, const char* colour) {
  constexpr double most_cells = 15'000;
  constexpr std::size_t shades = 8;
  const double cell = std::ceil(std::sqrt(area.width * area.height / most_cells));
  const auto cell_of = [&](double distance) { return static_cast<Index>(std::max(distance, 0.0) / cell); };
  const Index columns = cell_of(area.width) + 1;
  Indices counts(to_size(columns * (cell_of(area.height) + 1)), 0);
  Index most = 2;
  for (const Pixel& point : points) {
    most = std::max(most, ++at(counts, cell_of(point.y - area.top) * columns + cell_of(point.x - area.left)));
  }
  std::vector<std::string> cells(shades);
  for (Index k = 0; k < std::ssize(counts); ++k) {
    if (at(counts, k) == 0) continue;
    const double depth = std::log(to_double(at(counts, k))) / std::log(to_double(most));
    const Index row = k / columns;
    const Pixel corner{area.left + cell * to_double(k % columns), area.top + cell * to_double(row)};
    at(cells, std::lround(depth * (shades - 1))) +=
        join({"M", coordinates(corner), "h", cell, "v", cell, "h-", cell, "z"});
  }
  for (std::size_t shade = 0; shade < shades; ++shade)
    canvas.fill("density", cells[shade], colour, 0.22 + 0.08 * static_cast<double>(shade));
}

inline void draw_markers(Canvas& canvas, const PlotArea& area, const Series& series) {
  constexpr std::size_t most_markers = 2000;
  const bool is_crowded_line = series.is_joined && static_cast<double>(series.x.size()) > area.width / 12;
  if (series.marker == Marker::none || is_crowded_line) return;
  std::vector<Pixel> points;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    if (area.shows(series.y[i])) points.push_back({area.x(series.x[i]), area.y(series.y[i])});
  }
  if (points.size() > most_markers) return draw_density(canvas, area, points, series.pen.colour);
  std::string data;
  for (const Pixel& point : points) data += marker_path(series.marker, point);
  canvas.fill("points", data, series.pen.colour, points.size() > 200 ? 0.55 : 1);
}

/// Adds an interval around `middle` to the `used` ones, which are pairs of ends, unless it overlaps one of them.
inline bool take_room(Values& used, double middle, double width) {
  for (std::size_t i = 0; i < used.size(); i += 2) {
    if (middle - width / 2 < used[i + 1] && used[i] < middle + width / 2) return false;
  }
  for (const double end : {middle - width / 2, middle + width / 2}) used.push_back(end);
  return true;
}

/// Marks the points beyond one edge of the plot area with arrowheads, and with their values where there is room.
inline void draw_off_scale(Canvas& canvas, const PlotArea& area, const std::vector<Series>& all, bool above) {
  Values used_by_arrows;
  Values used_by_labels;
  for (const Series& series : all) {
    if (series.marker == Marker::none) continue;
    std::string arrows;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      const double value = series.y[i];
      if (is_nan(value) || area.shows(value) || (area.y(value) < area.top) != above) continue;
      const double x = area.x(series.x[i]);
      if (!take_room(used_by_arrows, x, 10)) continue;
      arrows += above ? marker_path(Marker::up, {x, area.top + 1}) : marker_path(Marker::down, {x, area.bottom() - 4});
      const std::string label = short_number(value, std::abs(value) >= 1e3 && std::abs(value) < 1e5 ? 5 : 3);
      const double width = text_width(label);
      const double middle = std::clamp(x, area.left + width / 2, area.right() + 14 - width / 2);
      if (take_room(used_by_labels, middle, width + 6))
        canvas.text("off-scale", {middle, above ? area.top - 11 : area.bottom() - 17}, "middle", label);
    }
    canvas.fill("off-scale", arrows, series.pen.colour);
  }
}

}  // namespace foldwise::detail::drawing
