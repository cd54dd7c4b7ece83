#include <foldwise/io/svg.hpp>
#include <locale>

#include "support/compare.hpp"
#include "support/curves.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"
#include "support/scratch_folder.hpp"

namespace svg_test {

using namespace support;

fw::ValidationCurve valley(const fw::Numbers& values) {
  fw::ValidationCurve curve = curve_of(values, {3, 2, 1, 1}, {5, 3, 4, 6});
  curve.best_index = 1;
  return curve;
}

TEST_CASE("a validation curve shows its means, band and winner where the ticks say, in any order") {
  fw::ValidationCurve curve = valley({3, 2, 1, 4});
  curve.validation.deviation = fw::Numbers{1, 0.5, 0, 1};
  const Picture picture(fw::to_svg(curve, {.title = "Title", .y_label = "error"}));
  check_points(picture.values(picture.elements("line").at(0)), {{1, 1}, {2, 2}, {3, 3}, {4, 1}});
  check_points(picture.values(picture.elements("line").at(1)), {{1, 4}, {2, 3}, {3, 5}, {4, 6}});
  check_points(picture.values(picture.elements("band").at(0)),
               {{1, 4}, {2, 3.5}, {3, 6}, {4, 7}, {4, 5}, {3, 4}, {2, 2.5}, {1, 4}});
  check_points(picture.values(picture.elements("winner").at(0)), {{2, 3}});
  CHECK(picture.texts("x-tick") == Texts{"1", "2", "3", "4"});
  CHECK(picture.texts("legend") == Texts{"validation \xC2\xB1 1 sd", "training", "best: alpha = 2 (3)"});
  CHECK(picture.texts("title") == Texts{"Title"});
  CHECK(picture.texts("x-label") == Texts{"alpha"});
  CHECK(picture.texts("y-label") == Texts{"error"});
}

TEST_CASE("geometric values get a log axis, on which 0 has a place of its own") {
  const Picture picture(fw::to_svg(valley({0, 0.01, 1, 100})));
  CHECK(picture.texts("x-tick") == Texts{"0", "0.01", "0.1", "1", "10", "100"});
  const auto points = Picture::pixels(picture.elements("line").at(0));
  CHECK(points.at(1).x - points.at(0).x > 30);
  CHECK(std::abs(points.at(1).x + points.at(3).x - 2 * points.at(2).x) < 0.3);

  const auto is_linear = [](const fw::Numbers& values, fw::AxisScale scale = fw::AxisScale::automatic) {
    const Picture drawn(fw::to_svg(valley(values), {.x_scale = scale}));
    return std::abs(drawn.values(drawn.elements("line").at(0)).at(2).x - values[2]) < 0.2;
  };
  CHECK(is_linear({1, 100, 200, 300}));
  CHECK(is_linear({-1, 0.01, 1, 100}));
  CHECK(is_linear({0, 0.01, 1, 100}, fw::AxisScale::linear));
  CHECK_FALSE(is_linear({0, 0.01, 1, 100}));
}

TEST_CASE("one huge error is marked at the edge and leaves the others their room") {
  const double sign = GENERATE(1, -1);
  fw::ValidationCurve curve =
      curve_of({1, 2, 3, 4}, {3 * sign, 2 * sign, sign, sign}, {5 * sign, 3 * sign, 4 * sign, 2e30 * sign});
  curve.validation.deviation = fw::Numbers{1, 1, 1, 3e30};
  curve.higher_is_better = sign < 0;
  const Picture picture(fw::to_svg(curve));
  CHECK(picture.texts("off-scale") == Texts{sign > 0 ? "2e30" : "-2e30"});
  const auto points = Picture::pixels(picture.elements("line").at(1));
  CHECK(sign * (points.at(1).y - points.at(0).y) > 100);
  CHECK(Picture::pixels(picture.elements("band").at(0)).size() == 6);
}

TEST_CASE("losses that spread over many decades get a log axis, unless the caller sets its ends") {
  const auto curve = curve_of({1, 2, 3, 4, 5}, {1, 1, 1, 1, 1}, {1, 10, 100, 1000, 1e4});
  CHECK(Picture(fw::to_svg(curve)).texts("y-tick") == Texts{"1", "10", "100", "1000", "10000"});
  const Picture limited(fw::to_svg(curve, {.y_min = 0, .y_max = 100}));
  CHECK(limited.texts("y-tick") == Texts{"0", "20", "40", "60", "80", "100"});
  CHECK(limited.texts("off-scale") == Texts{"1000", "10000"});
  CHECK(Picture(fw::to_svg(curve, {.y_min = 2e4})).texts("y-tick").front() == "20000");
}

TEST_CASE("a failed point breaks the line and is marked") {
  const Picture picture(fw::to_svg(curve_of({1, 2, 3, 4}, {1, 1, 1, 1}, {2, not_a_number, 3, 4})));
  CHECK(Picture::pixels(picture.elements("line").at(1), "M").size() == 2);
  CHECK(std::abs(picture.values(picture.elements("failed").at(0)).at(0).x - 2) < 0.01);
  CHECK(picture.texts("legend").back() == "failed");
}

TEST_CASE("a huge offset moves from the ticks to the label") {
  const Picture picture(fw::to_svg(valley({1.7e9 + 1, 1.7e9 + 2, 1.7e9 + 3, 1.7e9 + 4})));
  CHECK(picture.texts("x-label") == Texts{"alpha - 1700000000"});
  check_points(picture.values(picture.elements("winner").at(0)), {{2, 3}});
}

TEST_CASE("a learning curve shows its baseline, unless that would flatten it") {
  auto curve = curve_of<fw::LearningCurve>({10, 20, 30}, {1, 2, 2}, {4, 3, 3});
  CHECK(Picture(fw::to_svg(curve)).elements("rule").empty());
  curve.baseline = 8;
  const Picture picture(fw::to_svg(curve));
  CHECK(std::abs(picture.values(picture.elements("rule").at(0)).at(0).y - 8) < 0.01);
  CHECK(picture.texts("legend").back() == "no features (8)");
  curve.baseline = 500;
  CHECK(Picture(fw::to_svg(curve)).texts("legend").back() == "no features (500, off the scale)");
}

TEST_CASE("any numbers, on any axes, give finite coordinates and distinct ticks") {
  const std::vector<double> sizes{0, 5e-324, 1e-300, 1e-9, 0.3, 1, 7, 1.7e9, 1e300, 1.7e308, infinity, not_a_number};
  fw::detail::Random random(1);
  const auto any = [&] { return sizes[static_cast<std::size_t>(random.distinct(1, std::ssize(sizes))[0])]; };
  for (int trial = 0; trial < 300; ++trial) {
    const double offset = trial % 4 == 0 ? any() : 0;
    Eigen::MatrixXd numbers(1 + trial % 5, 4);
    for (Eigen::Index i = 0; i < numbers.size(); ++i) numbers(i) = offset + any();
    if (trial % 7 == 0) numbers(0, 2) *= -1;
    auto curve = curve_of(numbers.col(0), numbers.col(1), numbers.col(2));
    curve.validation.deviation = numbers.col(3);
    curve.higher_is_better = trial % 2 == 0;
    const auto scale = static_cast<fw::AxisScale>(trial % 3);
    const std::string svg = fw::to_svg(curve, {.x_scale = scale, .y_scale = scale});
    CAPTURE(trial, svg);
    CHECK(svg.find("nan") == std::string::npos);
    for (const char* role : {"x-tick", "y-tick"}) {
      Texts ticks = Picture(svg).texts(role);
      CHECK(ticks.size() >= 2);
      CHECK(std::adjacent_find(ticks.begin(), ticks.end()) == ticks.end());
    }
  }
}

TEST_CASE("a path has a named line for each feature and class") {
  const Eigen::MatrixXd coefficients{{1, 2, 0, 0}, {-3, -4, -1, 0.5}};
  const Picture picture(fw::to_svg(path_with({2, 1, 3, 4}, coefficients), {.feature_names = {"hp", "weight"}}));
  CHECK(picture.texts("legend") == Texts{"hp", "weight"});
  check_points(picture.values(picture.elements("line").at(0)), {{1, -4}, {2, -3}, {3, -1}, {4, 0.5}});

  const Picture classes(fw::to_svg(path_with({1, 2}, Eigen::MatrixXd{{1, -3, 2, 0.5, -2, 1.5}})));
  CHECK(classes.texts("legend") == Texts{"x0, class #0", "x0, class #1", "x0, class #2"});
  check_points(classes.values(classes.elements("line").at(1)), {{1, -3}, {2, -2}});
}

TEST_CASE("of many features the largest are named, and the least are only spanned") {
  Eigen::MatrixXd coefficients(2000, 2);
  for (Eigen::Index j = 0; j < 2000; ++j) coefficients(j, 0) = coefficients(j, 1) = static_cast<double>(j) / 1000;
  const Picture picture(fw::to_svg(path_with({1, 2}, coefficients)));
  CHECK(picture.texts("legend") ==
        Texts{"x1999", "x1998", "x1997", "x1996", "x1995", "x1994", "x1993", "93 others", "1900 more (range)"});
  CHECK(picture.elements("line").size() == 100);
  check_points(picture.values(picture.elements("band").at(0)), {{1, 1.899}, {2, 1.899}, {2, 0}, {1, 0}});
}

TEST_CASE("names stay text, and long ones are cut between characters") {
  fw::ValidationCurve curve = valley({1, 2, 3, 4});
  curve.axis = "</text><b a=\"&amp;\">\x01\xFF";
  for (int i = 0; i < 500; ++i) curve.metric += "\xC3\xA9";
  const std::string svg = fw::to_svg(curve, {.title = "<b>]]>"});
  CHECK(Picture(svg).texts("x-label") ==
        Texts{"&lt;/text&gt;&lt;b a=&quot;&amp;amp;&quot;&gt;\xEF\xBF\xBD\xEF\xBF\xBD"});
  CHECK(Picture(svg).texts("y-label").at(0).ends_with("\xC3\xA9\xE2\x80\xA6"));
  for (const char* raw : {"<b", "]]>", "\x01", "\xFF"}) CHECK(svg.find(raw) == std::string::npos);
}

TEST_CASE("write_svg writes what to_svg gives, whatever the locale") {
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    std::string do_grouping() const override { return "\1"; }
  };
  const auto curve = valley({0.5, 1000.25, 2000, 3000});
  const ScratchFolder folder;
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
  fw::write_svg(folder / "curve.svg", curve, {.width = 1200});
  std::locale::global(before);
  CHECK(folder.read("curve.svg") == fw::to_svg(curve, {.width = 1200}));
}

TEST_CASE("pictures refuse bad options and inconsistent results") {
  auto curve = valley({-1, 2, 3, 4});
  check_rejects([&] { return fw::to_svg(curve, {.width = 0}); }, {"to_svg: width is 0", "300 to 4000"});
  check_rejects([&] { fw::write_svg("unwritten.svg", curve, {.height = 4001}); }, {"write_svg: height is 4001"});
  check_rejects([&] { return fw::to_svg(curve, {.y_min = 2, .y_max = 1}); }, {"y_min is 2 and y_max is 1"});
  check_rejects([&] { return fw::to_svg(curve, {.y_max = not_a_number}); }, {"y_max is nan"});
  check_rejects([&] { return fw::to_svg(curve, {.y_scale = fw::AxisScale::log, .y_min = 0}); }, {"y_min is 0"});
  check_rejects([&] { return fw::to_svg(curve, {.x_scale = fw::AxisScale::log}); }, {"x_scale is log, but -1"});
  check_rejects([] { return fw::to_svg(fw::LearningCurve{}); }, {"no values"});
  check_rejects([] { return fw::to_svg(valley({1, 2, 3})); }, {"training.mean has 4 rows for 3 values"});
  curve.best_index = 4;
  check_rejects([&] { return fw::to_svg(curve); }, {"best_index is 4"});
  check_rejects([] { return fw::to_svg(path_with({1}, Eigen::MatrixXd{{1.0}}), {.feature_names = {"a", "b"}}); },
                {"2 names for 1 columns"});
}

}  // namespace svg_test
