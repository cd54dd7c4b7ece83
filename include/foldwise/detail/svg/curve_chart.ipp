#include <foldwise/detail/files/export_checks.hpp>
#include <foldwise/detail/svg/layout.hpp>
#include <foldwise/io/svg.hpp>

namespace foldwise::detail::drawing {

/// Makes the series of the mean scores, with a band of one standard error or one standard deviation on either side.
inline Series score_series(const char* label, Index style, const Curve& curve, const CurveScores& scores,
                           bool shows_standard_error) {
  const VectorXd& widths = shows_standard_error ? scores.standard_error : scores.deviation;
  const Indices order = ascending_order(as_span(curve.values));
  Series series{.label = label, .pen = nth_pen(style), .marker = style == 0 ? Marker::square : Marker::circle};
  series.x = values_at(as_span(curve.values), order);
  series.y = values_at(as_span(scores.mean), order);
  if (std::none_of(widths.data(), widths.data() + widths.size(), [](double width) { return width > 0; })) return series;
  series.label += shows_standard_error ? " \xC2\xB1 1 standard error" : " \xC2\xB1 1 sd";
  for (const Index i : order) {
    const bool is_known = is_finite(scores.mean[i]) && is_finite(widths[i]);
    series.lower.push_back(is_known ? scores.mean[i] - widths[i] : not_a_number);
    series.upper.push_back(is_known ? scores.mean[i] + widths[i] : not_a_number);
  }
  return series;
}

/// The scores that can share an axis without flattening the others. A score is left out if it is worse than the
/// median validation score by five times that median's size, or five times its distance from the best score if that
/// is more. On a log axis that size is a decade, and scores below a thousandth of the best are left out too.
inline Extent comparable_scores(const Curve& curve, bool on_log_axis) {
  constexpr double most_distance = 5;
  Values held_out;
  for (const double score : sorted(as_span(curve.validation.mean))) {
    if (score > 0 || !on_log_axis) held_out.push_back(score);
  }
  if (held_out.empty()) return {-infinity, infinity};
  if (curve.higher_is_better) std::reverse(held_out.data(), &held_out.back() + 1);
  const double median = held_out[(held_out.size() - 1) / 2];
  if (on_log_axis) {
    const double ratio = std::pow(std::max({10.0, median / held_out[0], held_out[0] / median}), most_distance);
    return {std::min(median, held_out[0]) / 1e3, std::max(median, held_out[0]) * ratio};
  }
  const double sign = curve.higher_is_better ? -1 : 1;
  double unit = std::max(std::abs(median), sign * (median - held_out[0]));
  for (const double score : as_span(curve.training.mean)) {
    if (is_finite(score)) unit = std::max(unit, sign * (median - score));
  }
  if (unit == 0) return {-infinity, infinity};
  return curve.higher_is_better ? Extent{median - most_distance * unit, infinity}
                                : Extent{-infinity, median + most_distance * unit};
}

/// Whether positive losses range so widely that a linear axis would hide over a third of them, or squash the best.
inline bool scores_suit_log(const Curve& curve) {
  const Values held_out = sorted(as_span(curve.validation.mean));
  if (curve.higher_is_better || held_out.empty() || held_out[0] <= 0) return false;
  const Extent linear = comparable_scores(curve, false);
  const Extent logarithmic = comparable_scores(curve, true);
  Index gained = 0;
  for (const double score : held_out) gained += logarithmic.contains(score) && !linear.contains(score) ? 1 : 0;
  return 3 * gained > std::ssize(held_out) || held_out[(held_out.size() - 1) / 2] > 20 * held_out[0];
}

/// Widens the vertical axis towards the bands: by at most half of itself, and not below 0 if no score is.
inline void cover_bands(Chart& chart, const Extent& comparable) {
  const Extent means = chart.y_extent;
  if (means.is_empty()) return;
  const Scale widest = Scale::around(means, chart.y_is_log, 0.5);
  const double floor = means.low >= 0 ? std::max(widest.low, 0.0) : widest.low;
  for (const Series& series : chart.series) {
    for (std::size_t i = 0; i < series.lower.size(); ++i) {
      if (!comparable.contains(series.y[i])) continue;
      cover(chart, chart.y_is_log && series.lower[i] <= 0 ? series.y[i] : std::max(series.lower[i], floor));
      cover(chart, std::min(series.upper[i], widest.high));
    }
  }
}

/// `reference_score` is a further score to show, if it is comparable with the rest.
inline Chart curve_chart(const Curve& curve, double reference_score, bool shows_standard_error,
                         const SvgOptions& options) {
  Chart chart{.x_label = curve.axis, .y_label = curve.metric.empty() ? "score" : curve.metric};
  chart.series.push_back(score_series("validation", 1, curve, curve.validation, shows_standard_error));
  chart.series.push_back(score_series("training", 0, curve, curve.training, shows_standard_error));
  const Series& validation = chart.series[0];
  for (std::size_t i = 0; i < validation.x.size(); ++i) {
    if (is_nan(validation.y[i])) chart.failures.push_back(validation.x[i]);
  }
  chart.x_is_log = is_log(options.x_scale, suits_log(validation.x));
  chart.y_is_log = is_log(options.y_scale, !options.y_min && !options.y_max && scores_suit_log(curve));

  const Extent comparable = comparable_scores(curve, chart.y_is_log);
  for (const Series& series : chart.series) {
    for (const double score : series.y) {
      if (comparable.contains(score)) cover(chart, score);
    }
  }
  if (comparable.contains(reference_score)) cover(chart, reference_score);
  cover_bands(chart, comparable);
  // A score that is off the scale loses its band, which is as huge and would tint the whole picture.
  const Scale scale = vertical_scale(chart, options);
  for (Series& series : chart.series) {
    for (std::size_t i = 0; i < series.lower.size(); ++i) {
      if (!scale.shows(series.y[i])) series.lower[i] = series.upper[i] = not_a_number;
    }
  }
  return chart;
}

FOLDWISE_ENTRY std::string draw(std::string_view caller, const ValidationCurve& curve, const SvgOptions& options) {
  check_options(caller, options);
  check_curve(caller, curve);
  const double value = curve.values[curve.best_index];
  const double score = curve.validation.mean[curve.best_index];
  Chart chart = curve_chart(curve, score, curve.validation.standard_error.size() > 0, options);
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
  const std::string label = join({"best: ", shortened(curve.axis, 150), " = ", short_number(value, is_whole ? 15 : 4),
                                  " (", short_number(score, 4), ")"});
  if (is_finite(value) && !is_nan(score)) chart.reference = {label, {"#222222", 1, "4 4"}, value, score};
  return draw_chart(caller, chart, options);
}

FOLDWISE_ENTRY std::string draw(std::string_view caller, const LearningCurve& curve, const SvgOptions& options) {
  check_options(caller, options);
  check_curve(caller, curve);
  Chart chart = curve_chart(curve, curve.baseline, false, options);
  const bool is_shown = vertical_scale(chart, options).shows(curve.baseline);
  const std::string label =
      join({"no features (", short_number(curve.baseline, 4), is_shown ? ")" : ", off the scale)"});
  if (is_finite(curve.baseline)) chart.reference = {label, {"#555555", 1.5, "1 4"}, not_a_number, curve.baseline};
  return draw_chart(caller, chart, options);
}

}  // namespace foldwise::detail::drawing
