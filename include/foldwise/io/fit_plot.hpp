#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/svg/chart.hpp>

namespace foldwise {

/// Data with one feature, and curves through them, for `write_svg`. Points with a NaN are left out, and leave a gap
/// in a curve. Curves with the same label, an empty one too, share a colour and an entry in the legend.
class FitPlot {
 public:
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
    const std::vector<double> x = places(caller);
    Eigen::MatrixXd features(std::ssize(x), 1);
    std::copy(x.begin(), x.end(), features.data());
    add(caller, true, std::move(label), x, column_of(caller, "the prediction", model.predict(std::as_const(features))));
  }

  /// Likewise for a function of one number.
  template <class Function>
    requires(!Predictor<Function> && std::is_invocable_r_v<double, const Function&, double>)
  void add_curve(std::string label, const Function& function) {
    constexpr const char* caller = "FitPlot::add_curve";
    const std::vector<double> x = places(caller);
    std::vector<double> y = x;
    for (double& value : y) value = static_cast<double>(function(double{value}));
    add(caller, true, std::move(label), x, y);
  }

  /// As they were added, for the drawing code.
  [[nodiscard]] const std::vector<detail::drawing::Series>& series() const& { return series_; }
  [[nodiscard]] std::vector<detail::drawing::Series> series() const&& { return series_; }

 private:
  template <class Data>
  static std::vector<double> column_of(const char* caller, const char* name, const Data& data) {
    if (!VectorData<Data> && data.cols() != 1)
      detail::reject(caller, name, " is ", data.rows(), " x ", data.cols(), "; it must be a single column");
    const auto& plain = data.eval();
    std::vector<double> values(detail::to_size(plain.size()));
    for (Index i = 0; i < plain.size(); ++i) detail::at(values, i) = static_cast<double>(plain.data()[i]);
    return values;
  }

  void add(const char* caller, bool is_joined, std::string label, const std::vector<double>& x,
           const std::vector<double>& y) {
    if (x.size() != y.size())
      detail::reject(caller, "x has ", x.size(), " values but y has ", y.size(), "; they need the same number");
    detail::Indices order = is_joined ? detail::drawing::ascending(x) : detail::consecutive(std::ssize(x));
    std::erase_if(order, [&](Index i) { return !detail::is_finite(detail::at(x, i)); });
    series_.push_back({.label = std::move(label),
                       .is_joined = is_joined,
                       .x = detail::drawing::picked(x, order),
                       .y = detail::drawing::picked(y, order)});
    for (const double value : series_.back().x) extent_.include(value);
  }

  /// Where to evaluate a curve: evenly, and over several decades also as a log axis needs.
  [[nodiscard]] std::vector<double> places(const char* caller) const {
    constexpr int steps = 400;
    if (extent_.is_empty()) detail::reject(caller, "there are no points yet to give the range of x; add some first");
    const auto [low, high] = extent_;
    std::vector<double> x{low, high};
    for (int step = 1; step < steps; ++step) {
      const double part = static_cast<double>(step) / steps;
      x.push_back(std::lerp(low, high, part));
      if (low > 0 && high > 100 * low) x.push_back(std::pow(low, 1 - part) * std::pow(high, part));
    }
    return x;
  }

  std::vector<detail::drawing::Series> series_;
  detail::drawing::Extent extent_;
};

}  // namespace foldwise
