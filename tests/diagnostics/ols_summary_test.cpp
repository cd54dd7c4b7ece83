#include <foldwise/foldwise.hpp>
#include <sstream>
#include <string>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/table.hpp"

namespace ols_summary_test {

using namespace support;

/// Mileage against power and weight, with one row of no weight.
Problem cars() {
  MatrixXd X(12, 2);
  X.col(0) = vector_of({130, 165, 150, 150, 140, 198, 220, 215, 95, 97, 85, 88});
  X.col(1) = vector_of({3.504, 3.693, 3.436, 3.433, 3.449, 4.341, 4.354, 4.312, 2.372, 2.774, 2.587, 2.130});
  return {X, vector_of({18, 15, 18, 16, 17, 15, 14, 14, 24, 18, 21, 27}),
          vector_of({1, 2, 0.5, 1, 3, 1, 0, 2, 1, 1.5, 1, 4})};
}

std::string printed(const fw::OlsSummary& summary) {
  std::ostringstream stream;
  stream << summary;
  return stream.str();
}

TEST_CASE("A weighted summary matches R's lm, whatever the scale of the weights") {
  const double scale = GENERATE(1.0, 1e-6);
  const Problem data = cars();
  const auto summary = fw::ols_summary(data.X, data.y, {.weights = scale * data.weights, .confidence = 0.9});
  const auto matches = [](const MatrixXd& actual, std::initializer_list<double> expected) {
    return entrywise_error(actual, vector_of(expected)) < 1e-11;
  };
  const fw::Term intercept = summary.intercept_term();
  CHECK(matches(vector_of({intercept.estimate, intercept.standard_error, intercept.p_value}),
                {41.139551128221477, 2.4921785068541733, 1.83030885064057e-07}));
  CHECK(matches(summary.coefficients(), {0.088399873813302, -10.643409122786148}));
  CHECK(matches(summary.standard_errors(), {0.0385953940552696, 2.1975646009070080}));
  CHECK(matches(summary.t_values(), {2.29042547633303, -4.84327474077133}));
  CHECK(matches(summary.p_values(), {5.12308161522782e-02, 1.28277492754137e-03}));
  CHECK(matches(summary.confidence_intervals().row(1).transpose(), {-14.7298860637501452, -6.55693218182215}));
  CHECK(matches(summary.variance_inflation(), {13.1282241845103, 13.1282241845103}));
  CHECK(matches(summary.leverages().segment(5, 3), {0.1868187831590297, 0, 0.6210592574021805}));
  CHECK(matches(vector_of({summary.residual_deviation() / std::sqrt(scale), summary.r_squared(),
                           summary.adjusted_r_squared(), summary.aic(), summary.bic()}),
                {1.966659916994663, 0.923715083277313, 0.904643854096641, 47.009543614166184, 48.601124705359666}));
  CHECK(summary.degrees_of_freedom() == 8);

  MatrixXd X_new(2, 2);
  X_new << 100, 3, 250, 3;
  const fw::PredictionIntervals intervals = summary.prediction_intervals(X_new, {scale, 2 * scale});
  CHECK(matches(intervals.lower, {13.8869948457138, 21.9186165774718}));
  CHECK(matches(intervals.upper, {22.2116274366727, 40.6999678489053}));
}

TEST_CASE("Standard errors, the residual deviation and R^2 meet NIST's certified values", "[reference]") {
  const std::string name = GENERATE("Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", "Wampler1", "Wampler2",
                                    "Wampler3", "Wampler4", "Wampler5");
  CAPTURE(name);
  const Table data = reference_table("nist/" + name + ".csv");
  const Table form = reference_table("nist/certified_stats.csv").where("dataset", name);
  const VectorXd certified = reference_table("nist/certified.csv").where("dataset", name).column("std_error");
  const fw::OLS ols{.fit_intercept = form.number(0, "intercept") == 1};
  const fw::Pipeline pipeline{fw::PolynomialFeatures{.degree = static_cast<int>(form.number(0, "degree"))}, ols};
  const auto summary = fw::ols_summary(pipeline, data.columns(name == "Longley" ? "x1" : "x"), data.column("y"));
  VectorXd errors = certified;
  errors.tail(summary.rank()) = summary.standard_errors();
  if (ols.fit_intercept) errors[0] = summary.intercept_term().standard_error;

  // Rounding Filip's powers to double already moves its solution in the eighth digit.
  const double tolerance = name == "Filip" ? 1e-7 : 1e-12;
  CHECK(entrywise_error(errors, certified) < tolerance);
  CHECK(relative_error(summary.residual_deviation(), form.number(0, "residual_sd")) < tolerance);
  CHECK(relative_error(summary.r_squared(), form.number(0, "r_squared")) < tolerance);
}

TEST_CASE("t statistics do not depend on units or offsets") {
  // RSS = 2.7 on 2 degrees of freedom, so t = 1.1 / sqrt(1.35 / 5).
  Problem line = four_points();
  SECTION("units") { line.X *= GENERATE(1e-30, 1.0, 1e30); }
  SECTION("offset") { line.X.array() += 1.7e9; }
  CHECK(relative_error(fw::ols_summary(line.X, line.y).t_values()[0], 1.1 / std::sqrt(0.27)) < 1e-13);
}

TEST_CASE("Collinear coefficients say that they are not identified, and the others are unaffected") {
  const double multiple = GENERATE(1.0, 1e-12, 1e12);
  const Problem data = cars();
  MatrixXd X(12, 3);
  X << data.X, multiple * data.X.col(0);
  const auto summary = fw::ols_summary(X, data.y);
  const auto reduced = fw::ols_summary(data.X, data.y);
  CHECK(summary.rank() == 2);
  CHECK(!summary.terms()[0].identified);
  CHECK(!summary.terms()[2].identified);
  CHECK(std::isnan(summary.standard_errors()[0]));
  CHECK(relative_error(summary.standard_errors()[1], reduced.standard_errors()[1]) < 1e-12);
  CHECK(relative_error(summary.intercept_term().standard_error, reduced.intercept_term().standard_error) < 1e-12);
  CHECK(relative_error(summary.prediction_intervals(X).upper, reduced.prediction_intervals(data.X).upper) < 1e-12);
  check_mentions(printed(summary), {"not identified", "rank 2 of 3"});

  X(0, 2) *= 1.01;
  CHECK(summary.prediction_intervals(X).upper[0] == infinity);
}

TEST_CASE("Names and new rows pass through a pipeline's steps") {
  const Problem data = cars();
  const fw::Pipeline scaled{fw::PolynomialFeatures{}, fw::StandardScaler{}, fw::OLS{}};
  const auto summary = fw::ols_summary(scaled, data.X, data.y, {.names = {"hp", "weight"}});
  check_mentions(printed(summary), {"hp^2", "hp*weight", "weight^2", "standard error", "R^2"});
  const MatrixXd expanded = fw::PolynomialFeatures{}.fit(data.X).transform(data.X);
  const auto plain = fw::ols_summary(expanded, data.y);
  CHECK(relative_error(summary.t_values(), plain.t_values()) < 1e-10);
  CHECK(relative_error(summary.prediction_intervals(data.X).lower, plain.prediction_intervals(expanded).lower) < 1e-10);
}

TEST_CASE("A summary makes up no error where there is no freedom, and rejects bad options") {
  const Problem two = four_points().subset({0, 1});
  CHECK(std::isnan(fw::ols_summary(two.X, two.y).standard_errors()[0]));
  check_rejects([&] { return fw::ols_summary(two.X, two.y, {.names = {"a", "b"}}); },
                {"ols_summary: ", "2 names for 1"});
  check_rejects([&] { return fw::ols_summary(two.X, two.y, {.confidence = 95}); }, {"confidence is 95"});
}

}  // namespace ols_summary_test
