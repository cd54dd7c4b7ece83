#include <foldwise/io/svg.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"
#include "support/problems.hpp"

namespace fit_plot_test {

using namespace support;

TEST_CASE("a fit plot draws the data, and models and functions across them") {
  const Problem data = four_points();
  fw::FitPlot plot(data.X, data.y);
  plot.add_curve("OLS", fw::OLS{}.fit(data.X, data.y));
  plot.add_curve("square", [](double x) { return x * x / 4; });
  plot.add_curve("given", Eigen::RowVector3f(3, 1, 2), Eigen::Array3i(1, 2, 4));
  plot.add_points("more", vector_of({2.5, not_a_number, 3}), vector_of({4, 1, not_a_number}));
  const Picture picture(fw::to_svg(plot));
  CHECK(picture.texts("legend") == Texts{"data", "OLS", "square", "given", "more"});
  check_points(picture.values(picture.elements("points").at(0)), {{2.5, 4}});
  check_points(picture.values(picture.elements("points").at(1)), {{1, 1}, {2, 3}, {3, 2}, {4, 5}});

  const Texts lines = picture.elements("line");
  check_points(picture.values(lines.at(0)), {{1, 2}, {2, 4}, {3, 1}});
  const auto square = picture.values(lines.at(1));
  check_points({square.front(), square.at(square.size() / 2), square.back()}, {{1, 0.25}, {2.5, 1.5625}, {4, 4}});
  const auto line = picture.values(lines.at(2));
  check_points({line.front(), line.back()}, {{1, 1.1}, {4, 4.4}});
  CHECK(Picture::attribute(lines[0], "stroke") != Picture::attribute(lines[1], "stroke"));
}

TEST_CASE("neither an outlier nor a wild curve flattens the data") {
  fw::FitPlot plot(vector_of({1, 2, 3, 4, 5}), vector_of({1, 3, 2, 5, 1e12}));
  plot.add_curve("wild", [](double x) { return std::pow(x, 20); });
  const Picture picture(fw::to_svg(plot));
  CHECK(picture.texts("off-scale") == Texts{"1e12"});
  CHECK(std::stod(picture.texts("y-tick").back()) <= 6);
}

TEST_CASE("curves share the style of their label, and a legend that overflows says so") {
  const Eigen::VectorXd x = vector_of({1, 2});
  fw::FitPlot plot;
  for (int i = 0; i < 3; ++i) plot.add_curve("resampled", x, x);
  const Picture shared(fw::to_svg(plot));
  CHECK(shared.texts("legend") == Texts{"resampled"});
  CHECK(shared.elements("line").at(0) == shared.elements("line").at(2));

  for (int i = 1; i < 100; ++i) plot.add_curve("curve " + std::to_string(i), x, x);
  const Texts legend = Picture(fw::to_svg(plot, {.width = 300, .height = 300})).texts("legend");
  CHECK(legend.back() == "and " + std::to_string(101 - legend.size()) + " more");
}

TEST_CASE("the size of a picture is bounded, and a lone spike survives") {
  Eigen::VectorXd x(60'000);
  Eigen::VectorXd y(x.size());
  for (Eigen::Index i = 0; i < x.size(); ++i) {
    x[i] = static_cast<double>(i) / 1e4;
    y[i] = std::fmod(static_cast<double>(i) * 0.618034, 1);
  }
  y[30'000] = 2;
  fw::FitPlot plot(x, y);
  plot.add_curve("all", x, y);
  const std::string svg = fw::to_svg(plot);
  CHECK(svg.size() < 300'000);
  const auto is_spike = [](Picture::Point point) { return std::hypot(point.x - 3, point.y - 2) < 0.06; };
  const Picture picture(svg);
  for (const char* role : {"line", "density"}) {
    CHECK(std::ranges::any_of(picture.values(picture.elements(role).at(0)), is_spike));
  }
}

TEST_CASE("a fit plot refuses what it cannot draw") {
  const Eigen::VectorXd y = vector_of({1, 2});
  check_rejects([&] { return fw::FitPlot(Eigen::MatrixXd{{1, 2}, {3, 4}}, y); },
                {"FitPlot: x is 2 x 2", "single column"});
  check_rejects([&] { return fw::FitPlot(vector_of({1, 2, 3}), y); }, {"x has 3 values but y has 2"});
  check_rejects([] { fw::FitPlot().add_curve("f", [](double x) { return x; }); }, {"FitPlot::add_curve", "no points"});
  check_rejects([] { return fw::to_svg(fw::FitPlot()); }, {"to_svg: the plot is empty"});
}

}  // namespace fit_plot_test
