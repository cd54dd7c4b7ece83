#pragma once

#include <foldwise/detail/files/write_file.hpp>
#include <foldwise/detail/svg/curve_chart.hpp>
#include <foldwise/detail/svg/fit_chart.hpp>
#include <foldwise/detail/svg/layout.hpp>
#include <foldwise/detail/svg/path_chart.hpp>

namespace foldwise {

/// What `to_svg` and `write_svg` can draw.
template <class T>
concept Drawable = std::derived_from<T, ValidationCurve> || std::derived_from<T, LearningCurve> ||
                   std::derived_from<T, RegularizationPath> || std::derived_from<T, FitPlot>;

namespace detail {

template <Drawable T>
std::string svg_of(std::string_view caller, const T& thing, const SvgOptions& options) {
  check_options(caller, options);
  return drawing::draw_chart(caller, drawing::chart_of(caller, thing, options), options);
}

}  // namespace detail

/// A self-contained SVG document in UTF-8.
template <Drawable T>
[[nodiscard]] std::string to_svg(const T& thing, const SvgOptions& options = {}) {
  return detail::svg_of("to_svg", thing, options);
}

/// Throws `std::system_error` if the file cannot be written, and then leaves an existing one as it was.
template <Drawable T>
void write_svg(const std::filesystem::path& path, const T& thing, const SvgOptions& options = {}) {
  detail::write_file("write_svg", path, detail::svg_of("write_svg", thing, options));
}

}  // namespace foldwise
