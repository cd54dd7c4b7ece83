#pragma once

#include <optional>
#include <string>
#include <vector>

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

}  // namespace foldwise
