#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "support/test.hpp"

namespace support {

using Texts = std::vector<std::string>;

/// Reads an SVG of one element per line as a person would: positions mean what the ticks say.
class Picture {
 public:
  struct Point {
    double x;
    double y;
  };

  explicit Picture(std::string svg) : svg_(std::move(svg)) {}

  /// The lines of the elements of one class, from the back of the picture to the front.
  [[nodiscard]] Texts elements(const std::string& role) const {
    const std::string key = "class=\"" + role + "\"";
    Texts found;
    for (auto at = svg_.find(key); at != std::string::npos; at = svg_.find(key, at + 1)) {
      found.push_back(svg_.substr(at, svg_.find('\n', at) - at));
    }
    return found;
  }

  [[nodiscard]] Texts texts(const std::string& role) const {
    Texts found;
    for (const std::string& element : elements(role)) {
      if (element.ends_with("</text>")) found.push_back(between(element, ">", '<'));
    }
    return found;
  }

  static std::string attribute(const std::string& element, const std::string& name) {
    return between(element, " " + name + "=\"", '"');
  }

  /// The points after each of the `commands` of a path, in pixels.
  static std::vector<Point> pixels(const std::string& element, const char* commands = "ML") {
    const std::string data = attribute(element, "d");
    std::vector<Point> points;
    for (auto at = data.find_first_of(commands); at != std::string::npos; at = data.find_first_of(commands, at + 1)) {
      points.push_back({std::stod(data.substr(at + 1, 12)), std::stod(data.substr(data.find(' ', at), 12))});
    }
    return points;
  }

  /// The same in the units of linear axes.
  [[nodiscard]] std::vector<Point> values(const std::string& element) const {
    std::vector<Point> points = pixels(element);
    const Ruler x = ruler("x");
    const Ruler y = ruler("y");
    for (Point& point : points) point = {x.read(point.x), y.read(point.y + baseline_shift)};
    return points;
  }

 private:
  static constexpr double baseline_shift = 4;  // Text stands this far below its middle.

  static std::string between(const std::string& text, const std::string& opening, char closing) {
    const auto start = text.find(opening) + opening.size();
    return text.substr(start, text.find(closing, start) - start);
  }

  /// The first and last ticks of an axis.
  struct Ruler {
    double first_pixel, last_pixel, first_value, last_value;

    [[nodiscard]] double read(double pixel) const {
      return std::lerp(first_value, last_value, (pixel - first_pixel) / (last_pixel - first_pixel));
    }
  };

  [[nodiscard]] Ruler ruler(const std::string& axis) const {
    const Texts ticks = elements(axis + "-tick");
    const Texts labels = texts(axis + "-tick");
    return {std::stod(attribute(ticks.at(0), axis)), std::stod(attribute(ticks.back(), axis)),
            std::stod(labels.front()), std::stod(labels.back())};
  }

  std::string svg_;
};

inline void check_points(const std::vector<Picture::Point>& actual, const std::vector<Picture::Point>& expected) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    CAPTURE(i, actual[i].x, actual[i].y);
    CHECK(std::hypot(actual[i].x - expected[i].x, actual[i].y - expected[i].y) < 0.02);
  }
}

}  // namespace support
