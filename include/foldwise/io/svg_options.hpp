#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <optional>

namespace foldwise {

enum class AxisScale { automatic, linear, log };

struct SvgOptions {
  std::string title = {};
  /// Empty labels are taken from what is drawn.
  std::string x_label = {};
  std::string y_label = {};
  /// For a `RegularizationPath`: one per feature, or none for x0, x1, ...
  std::vector<std::string> feature_names = {};
  AxisScale x_scale = AxisScale::automatic;
  AxisScale y_scale = AxisScale::automatic;
  /// The ends of the vertical axis. Points beyond them are marked at the edge.
  std::optional<double> y_min = {};
  std::optional<double> y_max = {};
  /// In pixels, from 300 to 4000.
  int width = 720;
  int height = 440;
};

namespace detail {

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

}  // namespace detail
}  // namespace foldwise
