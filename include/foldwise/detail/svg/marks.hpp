#pragma once

#include <foldwise/detail/svg/chart.hpp>

namespace foldwise::detail::drawing {

/// The rectangle that holds the data.
struct Frame {
  Scale x_scale;
  Scale y_scale;
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
  [[nodiscard]] double x(double value) const { return left + width * std::clamp(x_scale.fraction(value), 0.0, 1.0); }
  /// A distant value is brought near enough for renderers, and stays far enough for its line to look the same.
  [[nodiscard]] double y(double value) const {
    return bottom() - height * std::clamp(y_scale.fraction(value), -20.0, 21.0);
  }
  [[nodiscard]] bool shows(double value) const { return y_scale.shows(value); }
};

/// The unbroken stretches of a line. Of the points in one column of pixels only the first, the highest, the lowest
/// and the last can be seen, so the others are dropped; a column breaks the line only if it is all NaN.
inline std::vector<std::vector<Pixel>> stretches(const Frame& frame, const Values& x, const Values& y) {
  std::vector<std::vector<Pixel>> result;
  bool is_broken = true;
  for (std::size_t i = 0; i < y.size();) {
    const double column = std::floor(frame.x(x[i]));
    std::vector<Pixel> points;
    for (; i < y.size() && std::floor(frame.x(x[i])) == column; ++i) {
      if (!is_nan(y[i])) points.push_back({frame.x(x[i]), frame.y(y[i])});
    }
    if (points.size() > 4) {
      const auto [high, low] =
          std::minmax_element(points.begin(), points.end(), [](Pixel a, Pixel b) { return a.y < b.y; });
      points = {points.front(), *std::min(high, low), *std::max(high, low), points.back()};
    }
    if (is_broken && !points.empty()) result.emplace_back();
    is_broken = points.empty();
    for (const Pixel& point : points) result.back().push_back(point);
  }
  return result;
}

inline void draw_line(Canvas& canvas, const Frame& frame, const Series& series) {
  std::string data;
  for (const std::vector<Pixel>& points : stretches(frame, series.x, series.y)) data += through(points);
  canvas.stroke("line", data, series.pen);
}

inline constexpr double band_opacity = 0.16;

/// Both edges have their NaNs in the same places. Where the band is one point long, it is a bar.
inline void draw_band(Canvas& canvas, const Frame& frame, const Series& series) {
  std::vector<std::vector<Pixel>> outlines = stretches(frame, series.x, series.upper);
  const std::vector<std::vector<Pixel>> lower = stretches(frame, series.x, series.lower);
  std::string data;
  for (std::size_t k = 0; k < std::min(outlines.size(), lower.size()); ++k) {
    std::vector<Pixel>& points = outlines[k];
    for (std::size_t i = lower[k].size(); i-- > 0;) points.push_back(lower[k][i]);
    if (points.size() == 2) {
      const double x = points[0].x;
      points = {{x - 4, points[0].y}, {x + 4, points[0].y}, {x + 4, points[1].y}, {x - 4, points[1].y}};
    }
    data += through(points) + "z";
  }
  canvas.fill("band", data, series.pen.colour, band_opacity);
}

/// For more points than can be told apart: the occupied cells of a grid, darker where there are more.
inline void draw_density(Canvas& canvas, const Frame& frame, const std::vector<Pixel>& points, const char* colour) {
  constexpr double most_cells = 15'000;
  constexpr std::size_t shades = 8;
  const double cell = std::ceil(std::sqrt(frame.width * frame.height / most_cells));
  const auto cell_of = [&](double distance) { return static_cast<Index>(std::max(distance, 0.0) / cell); };
  const Index columns = cell_of(frame.width) + 1;
  Indices counts(to_size(columns * (cell_of(frame.height) + 1)), 0);
  Index most = 2;
  for (const Pixel& point : points) {
    most = std::max(most, ++at(counts, cell_of(point.y - frame.top) * columns + cell_of(point.x - frame.left)));
  }
  std::array<std::string, shades> cells;
  for (Index k = 0; k < std::ssize(counts); ++k) {
    if (at(counts, k) == 0) continue;
    const double depth = std::log(to_double(at(counts, k))) / std::log(to_double(most));
    const Index row = k / columns;
    const Pixel corner{frame.left + cell * to_double(k % columns), frame.top + cell * to_double(row)};
    at(cells, std::lround(depth * (shades - 1))) +=
        join({"M", coordinates(corner), "h", cell, "v", cell, "h-", cell, "z"});
  }
  for (std::size_t shade = 0; shade < shades; ++shade) {
    canvas.fill("density", cells[shade], colour, 0.22 + 0.08 * static_cast<double>(shade));
  }
}

inline void draw_markers(Canvas& canvas, const Frame& frame, const Series& series) {
  constexpr std::size_t most_markers = 2000;
  const bool is_crowded_line = series.is_joined && static_cast<double>(series.x.size()) > frame.width / 12;
  if (series.marker == Marker::none || is_crowded_line) return;
  std::vector<Pixel> points;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    if (frame.shows(series.y[i])) points.push_back({frame.x(series.x[i]), frame.y(series.y[i])});
  }
  if (points.size() > most_markers) return draw_density(canvas, frame, points, series.pen.colour);
  std::string data;
  for (const Pixel& point : points) data += outline(series.marker, point);
  canvas.fill("points", data, series.pen.colour, points.size() > 200 ? 0.55 : 1);
}

/// The stretches of one edge of the frame that already have something on them.
class EdgeRoom {
 public:
  /// Takes the room round `middle` if it is free.
  bool take(double middle, double width) {
    const Extent wanted{middle - width / 2, middle + width / 2};
    for (const Extent& used : used_) {
      if (wanted.low < used.high && used.low < wanted.high) return false;
    }
    used_.push_back(wanted);
    return true;
  }

 private:
  std::vector<Extent> used_;
};

/// Marks the points beyond one edge of the frame with arrowheads, and with their values where there is room.
inline void draw_off_scale(Canvas& canvas, const Frame& frame, const std::vector<Series>& all, bool above) {
  EdgeRoom room_for_arrows;
  EdgeRoom room_for_values;
  for (const Series& series : all) {
    if (series.marker == Marker::none) continue;
    std::string arrows;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      const double value = series.y[i];
      if (is_nan(value) || frame.shows(value) || (frame.y(value) < frame.top) != above) continue;
      const double x = frame.x(series.x[i]);
      if (!room_for_arrows.take(x, 10)) continue;
      arrows += above ? outline(Marker::up, {x, frame.top + 1}) : outline(Marker::down, {x, frame.bottom() - 4});
      const std::string label = short_number(value, std::abs(value) >= 1e3 && std::abs(value) < 1e5 ? 5 : 3);
      const double width = text_width(label);
      const double middle = std::clamp(x, frame.left + width / 2, frame.right() + 14 - width / 2);
      if (room_for_values.take(middle, width + 6))
        canvas.text("off-scale", {middle, above ? frame.top - 11 : frame.bottom() - 17}, "middle", label);
    }
    canvas.fill("off-scale", arrows, series.pen.colour);
  }
}

}  // namespace foldwise::detail::drawing
