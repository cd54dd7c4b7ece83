#include <foldwise/detail/files/export_checks.hpp>
#include <foldwise/detail/svg/layout.hpp>
#include <foldwise/io/svg.hpp>

namespace foldwise::detail::drawing {

/// The largest coefficients are named and coloured. The next are grey lines, and any beyond those are a grey band
/// that spans them, so the picture's size does not grow with the number of features.
FOLDWISE_ENTRY std::string draw(std::string_view caller, const RegularizationPath& path, const SvgOptions& options) {
  check_options(caller, options);
  constexpr Index most_named = 12;
  constexpr Index most_lines = 100;
  const Index classes = columns_per_alpha(caller, path);
  const std::vector<std::string> names = feature_names_of(caller, path, options.feature_names);
  const Indices order = ascending_order(as_span(path.alphas()));
  const Values alphas = values_at(as_span(path.alphas()), order);
  Chart chart{.x_label = "alpha", .y_label = "coefficient"};
  chart.x_is_log = is_log(options.x_scale, suits_log(alphas));
  chart.y_is_log = is_log(options.y_scale, false);
  cover(chart, 0);

  // Each feature has a line for each class, whose number is `feature * classes + class`.
  const auto coefficients_of = [&](Index line) {
    Values values;
    for (const Index alpha : order)
      values.push_back(path.coefficients()(line / classes, alpha * classes + line % classes));
    return values;
  };
  // The sizes are summed over the path, so that a feature which enters early ranks high.
  Values sizes(names.size() * to_size(classes), 0.0);
  for (Index line = 0; line < std::ssize(sizes); ++line) {
    for (const double coefficient : coefficients_of(line)) {
      cover(chart, coefficient);
      if (is_finite(coefficient)) at(sizes, line) += std::abs(coefficient);
    }
  }

  const Index lines = std::ssize(sizes);
  const Index named = lines <= most_named ? lines : 7;
  // If all are named they keep their order, so that a feature has the same colour in every picture.
  const Indices ranking = named == lines ? consecutive(lines) : descending_order(sizes);
  for (Index rank = 0; rank < std::min(lines, most_lines); ++rank) {
    const Index line = at(ranking, rank);
    Series series{.pen = {"#b0b0b0", alphas.size() == 1 ? 4.0 : 1.0}, .x = alphas, .y = coefficients_of(line)};
    if (rank < named) {
      series.label =
          shortened(at(names, line / classes), 170) + (classes > 1 ? join({", class #", line % classes}) : "");
      series.pen = nth_pen(rank);
      if (alphas.size() == 1) series.marker = rank < 7 ? Marker::circle : Marker::square;
    }
    if (rank == named) series.label = join({std::min(lines, most_lines) - named, " others"});
    chart.series.push_back(std::move(series));
  }
  if (lines <= most_lines) return draw_chart(caller, chart, options);

  Series rest{.label = join({lines - most_lines, " more (range)"}), .pen = {"#000000"}, .x = alphas};
  rest.lower = rest.upper = coefficients_of(at(ranking, most_lines));
  for (Index rank = most_lines + 1; rank < lines; ++rank) {
    const Values coefficients = coefficients_of(at(ranking, rank));
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      rest.lower[i] = std::fmin(rest.lower[i], coefficients[i]);
      rest.upper[i] = std::fmax(rest.upper[i], coefficients[i]);
    }
  }
  chart.series.push_back(std::move(rest));
  return draw_chart(caller, chart, options);
}

}  // namespace foldwise::detail::drawing
