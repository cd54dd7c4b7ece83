#pragma once

#include <foldwise/additive/additive_fit.hpp>
#include <foldwise/detail/files/write_file.hpp>
#include <foldwise/diagnostics/curve.hpp>
#include <foldwise/io/svg_options.hpp>
#include <foldwise/linear/regularization_path.hpp>

namespace foldwise {

/// Data with one feature, and curves through them, for `write_svg`. Points with a NaN are left out, and leave a gap
/// in a curve. Curves with the same label, an empty one too, share a colour and an entry in the legend.
class FitPlot {
 public:
  /// One set of points, or one curve if `is_joined`.
  struct Data {
    std::string label;
    bool is_joined = false;
    std::vector<double> x;
    std::vector<double> y;
  };

  FitPlot() = default;
  template <DenseData X, DenseData Y>
  FitPlot(const X& x, const Y& y) {
    add("FitPlot", false, "data", column_of("FitPlot", "x", x), column_of("FitPlot", "y", y));
  }

  template <DenseData X, DenseData Y>
  void add_points(std::string label, const X& x, const Y& y) {
    constexpr const char* caller = "FitPlot::add_points";
    add(caller, false, std::move(label), column_of(caller, "x", x), column_of(caller, "y", y));
  }

  /// A line through the given points, which may come in any order.
  template <DenseData X, DenseData Y>
  void add_curve(std::string label, const X& x, const Y& y) {
    constexpr const char* caller = "FitPlot::add_curve";
    add(caller, true, std::move(label), column_of(caller, "x", x), column_of(caller, "y", y));
  }

  /// A fitted model's predictions, across all that has been added so far. The model is not kept.
  template <Predictor Model>
  void add_curve(std::string label, const Model& model) {
    constexpr const char* caller = "FitPlot::add_curve";
    const std::vector<double> x = curve_positions(caller);
    Eigen::MatrixXd features(std::ssize(x), 1);
    std::copy(x.begin(), x.end(), features.data());
    add(caller, true, std::move(label), x, column_of(caller, "the prediction", model.predict(std::as_const(features))));
  }

  /// A function's values, across all that has been added so far.
  template <class Function>
    requires(!Predictor<Function> && std::is_invocable_r_v<double, const Function&, double>)
  void add_curve(std::string label, const Function& function) {
    constexpr const char* caller = "FitPlot::add_curve";
    const std::vector<double> x = curve_positions(caller);
    std::vector<double> y = x;
    for (double& value : y) value = static_cast<double>(function(double{value}));
    add(caller, true, std::move(label), x, y);
  }

  /// The points and curves, in the order in which they were added.
  [[nodiscard]] const std::vector<Data>& series() const& { return series_; }
  [[nodiscard]] std::vector<Data> series() const&& { return series_; }

 private:
  template <class X>
  static std::vector<double> column_of(const char* caller, const char* name, const X& data) {
    if (!VectorData<X> && data.cols() != 1)
      detail::reject(caller, name, " is ", data.rows(), " x ", data.cols(), "; it must be a single column");
    const auto& plain = data.eval();
    std::vector<double> values(detail::to_size(plain.size()));
    for (Index i = 0; i < plain.size(); ++i) detail::at(values, i) = static_cast<double>(plain.data()[i]);
    return values;
  }

  void add(const char* caller, bool is_joined, std::string label, const std::vector<double>& x,
           const std::vector<double>& y);

  /// Chooses where to evaluate a curve: at even steps, and also at even ratios if x spans several decades.
  [[nodiscard]] std::vector<double> curve_positions(const char* caller) const;

  std::vector<Data> series_;
};

/// What `to_svg` and `write_svg` can draw.
template <class T>
concept Drawable = std::derived_from<T, ValidationCurve> || std::derived_from<T, LearningCurve> ||
                   std::derived_from<T, RegularizationPath> || std::derived_from<T, FitPlot> ||
                   std::derived_from<T, AdditiveFit<LinearModel>> || std::derived_from<T, AdditiveFit<LogisticModel>>;

namespace detail::drawing {
std::string draw(std::string_view caller, const ValidationCurve& curve, const SvgOptions& options);
std::string draw(std::string_view caller, const LearningCurve& curve, const SvgOptions& options);
std::string draw(std::string_view caller, const RegularizationPath& path, const SvgOptions& options);
std::string draw(std::string_view caller, const FitPlot& plot, const SvgOptions& options);
std::string draw_terms(std::string_view caller, const std::vector<AdditiveTerm>& terms, const LinearFits& fits,
                       const SvgOptions& options);

template <class Linear>
std::string draw(std::string_view caller, const AdditiveFit<Linear>& model, const SvgOptions& options) {
  return draw_terms(caller, model.terms(), model.final_step().fits(), options);
}
}  // namespace detail::drawing

/// A self-contained SVG document in UTF-8.
template <Drawable T>
[[nodiscard]] std::string to_svg(const T& thing, const SvgOptions& options = {}) {
  return detail::drawing::draw("to_svg", thing, options);
}

/// Throws `std::system_error` if the file cannot be written, and then leaves an existing one as it was.
template <Drawable T>
void write_svg(const std::filesystem::path& path, const T& thing, const SvgOptions& options = {}) {
  detail::write_file("write_svg", path, detail::drawing::draw("write_svg", thing, options));
}

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/svg/curve_chart.ipp>
#include <foldwise/detail/svg/fit_chart.ipp>
#include <foldwise/detail/svg/path_chart.ipp>
#include <foldwise/detail/svg/term_charts.ipp>
#endif
