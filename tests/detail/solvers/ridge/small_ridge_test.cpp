#include <foldwise/detail/solvers/ridge/small_ridge.hpp>

#include "support/compare.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace small_ridge_test {

using namespace support;

std::optional<fw::LinearFits> solve(const Problem& problem, double alpha, bool fit_intercept = true) {
  const auto source = fw::detail::source_of(problem.X);
  const fw::TrainingSet set(fw::detail::checked_dataset("test", *source, problem.y, {}));
  return fw::detail::SmallRidge::solve(set, fit_intercept, alpha);
}

TEST_CASE("SmallRidge gives the exact solution, rounded") {
  const fw::LinearFits fits = solve(four_points(), 1).value();
  CHECK(fits.coefficients(0, 0) == 11.0 / 12);
  CHECK(fits.intercepts(0) == 11.0 / 24);
  CHECK(fits.levels(0) == 2.75);
  CHECK(solve(four_points(), 1, false).value().coefficients(0, 0) == 33.0 / 31);
}

TEST_CASE("SmallRidge recovers whole coefficients exactly, under an offset") {
  const Index columns = GENERATE(1, 3, 8);
  Problem problem{((100 * Random(1).noise(25, columns)).array().round() + 10'000).matrix()};
  const VectorXd truth = VectorXd::LinSpaced(columns, 1, static_cast<double>(columns));
  problem.y = (problem.X * truth).array() + 7;
  const fw::LinearFits fits = solve(problem, 0).value();
  CHECK(identical(fits.coefficients, truth));
  CHECK(fits.intercepts(0) == 7);
}

TEST_CASE("SmallRidge leaves hard problems to the general solver") {
  const VectorXd hard = GENERATE(vector_of({2, 4, 6, 8}), vector_of({0.1, 0.1, 0.1, 0.1}),
                                 vector_of({1e12, 1e12 + 1, 1e12, 1e12}), vector_of({1, not_a_number, 0, 0}));
  Problem problem{MatrixXd(4, 2), four_points().y};
  problem.X << four_points().X, hard;
  CHECK(!solve(problem, 0).has_value());
}

}  // namespace small_ridge_test
