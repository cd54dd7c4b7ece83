#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace spline_features_test {

using namespace support;

/// The definition of Cox and de Boor.
double b_spline(const std::vector<double>& t, std::size_t i, std::size_t degree, double x) {
  if (degree == 0) return t[i] <= x && x < t[i + 1] ? 1 : 0;
  return (x - t[i]) / (t[i + degree] - t[i]) * b_spline(t, i, degree - 1, x) +
         (t[i + degree + 1] - x) / (t[i + degree + 1] - t[i + 1]) * b_spline(t, i + 1, degree - 1, x);
}

TEST_CASE("Splines follow their definition, under every kernel", "[kernels]") {
  const int degree = GENERATE(0, 1, 2, 3, 5);
  std::vector<double> t{1, 1.5, 4, 5};
  for (int k = 0; k < degree; ++k) {
    t.insert(t.begin(), t.front() - 0.5);
    t.push_back(t.back() + 1);
  }
  const VectorXd x = VectorXd::LinSpaced(23, 1, 4.99);
  const MatrixXd basis = fw::SplineFeatures{.degree = degree, .positions = {1, 1.5, 4, 5}}.fit(x).transform(x);
  MatrixXd expected(x.size(), 3 + degree);
  for (Index i = 0; i < expected.size(); ++i)
    expected(i) =
        b_spline(t, static_cast<std::size_t>(i / x.size()), static_cast<std::size_t>(degree), x[i % x.size()]);
  CHECK(relative_error(basis, expected) < 1e-14);
}

TEST_CASE("Beyond the knots, splines go on along their tangents") {
  // At a knot, uniform cubic splines are 1/6, 2/3 and 1/6, with the slopes -1/2, 0 and 1/2 per distance between knots.
  const auto basis = fw::SplineFeatures{.knots = 3, .placement = fw::Knots::uniform}.fit(column_of({0, 1, 4}));
  MatrixXd expected(2, 5);
  expected << 1.0 / 6 + 1, 2.0 / 3, 1.0 / 6 - 1, 0, 0, 0, 0, 1.0 / 6 - 0.5, 2.0 / 3, 1.0 / 6 + 0.5;
  CHECK(relative_error(basis.transform(column_of({-4, 6})), expected) < 1e-14);
  CHECK(basis.feature_names({"weight"})[3] == "weight:spline3");
}

TEST_CASE("Periodic splines repeat, and sum to 1") {
  const VectorXd hours = VectorXd::LinSpaced(49, 0, 24);
  const auto basis = fw::SplineFeatures{.positions = {0, 3, 8, 12, 20, 24}, .periodic = true}.fit(hours);
  const MatrixXd values = basis.transform(hours);
  REQUIRE(values.cols() == 5);
  CHECK(relative_error(values.rowwise().sum(), VectorXd::Ones(49)) < 1e-14);
  CHECK(relative_error(basis.transform(hours.array() - 48), values) < 1e-13);
  const std::vector<double> t{-16, -12, -4, 0, 3, 8, 12, 20, 24, 27, 32, 36};
  CHECK(relative_error(values(44, 0), b_spline(t, 0, 3, 22) + b_spline(t, 5, 3, 22)) < 1e-14);
}

TEST_CASE("Knots are quantiles, which merge if they tie") {
  using Knots = std::vector<double>;
  const auto knots_of = [](const MatrixXd& x, const auto&... weights) {
    return fw::SplineFeatures{}.fit(x, weights...).knots()[0];
  };
  CHECK(knots_of(column_of({9, 1, 3, 2})) == Knots{1, 1.75, 2.5, 4.5, 9});
  CHECK(knots_of(column_of({0, 0, 0, 0, 0, 0, 0, 2, 6})) == Knots{0, 6});
  CHECK(knots_of(column_of({9, 1, 3, 50}), fw::Weights{{1, 2, 3, 0}}) == knots_of(column_of({9, 1, 1, 3, 3, 3})));
  CHECK(fw::SplineFeatures{}.fit(column_of({4, 4})).columns() == 0);

  VectorXd shuffled(4001);
  for (Index i = 0; i < shuffled.size(); ++i) shuffled[i] = std::floor(static_cast<double>(i * 1543 % 4001) / 10);
  CHECK(knots_of(shuffled) == Knots{0, 100, 200, 300, 400});
}

TEST_CASE("Bad splines are refused") {
  const MatrixXd x = column_of({1, 2, 3});
  check_rejects([&] { return fw::SplineFeatures{.knots = 1}.fit(x); }, {"knots is 1"});
  check_rejects([&] { return fw::SplineFeatures{.degree = -1}.fit(x); }, {"degree is -1"});
  check_rejects([&] { return fw::SplineFeatures{.positions = {1, 1}}.fit(x); }, {"ascend"});
  check_rejects([&] { return fw::SplineFeatures{.knots = 3, .periodic = true}.fit(x); }, {"need 5 distinct knots"});
  check_rejects([] { return fw::SplineFeatures{}.fit(column_of({1, not_a_number})); }, {"X(1, 0) is nan", "imputer"});
  check_rejects([&] { return fw::SplineFeatures{}.fit(x).transform(column_of({1, not_a_number})); },
                {"X(1, 0) is nan"});
}

}  // namespace spline_features_test
