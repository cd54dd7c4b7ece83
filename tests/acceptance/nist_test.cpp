#include <cmath>
#include <foldwise/foldwise.hpp>
#include <string>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace nist_test {

using namespace support;

/// Correct digits of the worst coefficient when the data, rounded to doubles, is solved in exact arithmetic.
struct Attainable {
  std::string name;
  double digits;
};

TEST_CASE("OLS is within a digit of exact arithmetic on NIST's certified problems", "[reference]") {
  const Attainable problem = GENERATE(values<Attainable>({{"Norris", 14.1},
                                                          {"Pontius", 13.5},
                                                          {"NoInt1", 14.7},
                                                          {"NoInt2", 15},
                                                          {"Filip", 7.9},
                                                          {"Longley", 14.6},
                                                          {"Wampler1", 15},
                                                          {"Wampler2", 13.2},
                                                          {"Wampler3", 15},
                                                          {"Wampler4", 15},
                                                          {"Wampler5", 15}}));
  CAPTURE(problem.name);
  const Table data = reference_table("nist/" + problem.name + ".csv");
  const Table form = reference_table("nist/certified_stats.csv").where("dataset", problem.name);
  const VectorXd certified = reference_table("nist/certified.csv").where("dataset", problem.name).column("estimate");
  const MatrixXd X = data.columns(problem.name == "Longley" ? "x1" : "x");
  const fw::PolynomialFeatures powers{.degree = static_cast<int>(form.number(0, "degree"))};
  const fw::OLS ols{.fit_intercept = form.number(0, "intercept") == 1};

  const auto correct_digits = [&](const fw::LinearModel& model) {
    return -std::log10(entrywise_error(parameters(model).tail(certified.size()), certified));
  };
  CHECK(correct_digits(fit(ols, {powers.fit(X).transform(X), data.column("y")})) >= problem.digits - 1);
  CHECK(correct_digits(fit(fw::Pipeline{powers, ols}, {X, data.column("y")}).final_step()) >= problem.digits - 1);
}

}  // namespace nist_test
