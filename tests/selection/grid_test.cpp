#include <foldwise/foldwise.hpp>
#include <sstream>
#include <tuple>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace grid_test {

using namespace support;

TEST_CASE("geomspace has exact ends and a constant ratio, in either direction") {
  const VectorXd values = fw::geomspace(1e-3, 1e3, 7);
  CHECK(entrywise_error(values, vector_of({1e-3, 1e-2, 0.1, 1, 10, 100, 1e3})) < 1e-14);
  CHECK(values(0) == 1e-3);
  CHECK(values(6) == 1e3);
  CHECK(entrywise_error(fw::geomspace(8, 1, 4), vector_of({8, 4, 2, 1})) < 1e-14);
  CHECK(identical(fw::geomspace(3, 5, 1), vector_of({3})));
}

TEST_CASE("geomspace needs positive ends and a count") {
  check_rejects([] { return fw::geomspace(0, 1, 5); }, {"geomspace: ", "first"});
  check_rejects([] { return fw::geomspace(1, -1, 5); }, {"geomspace: ", "last", "-1"});
  check_rejects([] { return fw::geomspace(1, 2, 0); }, {"geomspace: ", "count"});
}

TEST_CASE("A grid runs through its last axis fastest, and names the winner's parameters") {
  Problem problem = make_problem({.columns = 2, .noise = 0.1});
  problem.y += problem.X.col(0).cwiseProduct(problem.X.col(1));
  const fw::Grid grid{polynomial_ridge, fw::Axis{"degree", {1, 2}}, fw::Axis{"alpha", {100, 0.1, 10}}};
  const auto search = fw::grid_search(grid, problem.X, problem.y, fw::KFold{});

  const std::vector in_order{polynomial_ridge(1, 100), polynomial_ridge(1, 0.1), polynomial_ridge(1, 10),
                             polynomial_ridge(2, 100), polynomial_ridge(2, 0.1), polynomial_ridge(2, 10)};
  check_scores_equal_refits(search.scores(), in_order, problem, splits_of(fw::KFold{}, 60), closed_form_tolerance);
  CHECK(search.best_index() == 4);
  CHECK(search.best_parameters() == std::tuple{2, 0.1});

  std::ostringstream table;
  table << search;
  check_mentions(table.str(), {"degree", "alpha", "0.1"});
}

TEST_CASE("A sample of a grid is distinct, ordered and seeded, however large the grid") {
  const fw::Grid grid{[](double a, double b) { return fw::Ridge{.alpha = a * b}; },
                      fw::Axis{"a", fw::geomspace(1, 2, 20'000)}, fw::Axis{"b", fw::geomspace(1, 2, 20'000)}};
  const auto sample = grid.sample(50, 3);
  REQUIRE(sample.size() == 50);
  for (Index i = 1; i < 50; ++i) CHECK(sample.parameters(i - 1) < sample.parameters(i));
  CHECK(std::get<0>(sample.parameters(0)) < 1.2);
  CHECK(std::get<0>(sample.parameters(49)) > 1.7);
  CHECK(sample.parameters(7) == grid.sample(50, 3).parameters(7));
  CHECK(sample.parameters(7) != grid.sample(50, 4).parameters(7));
  CHECK(sample.sample(99).parameters(7) == sample.parameters(7));

  const Problem problem = make_problem();
  const auto search = fw::grid_search(sample, problem.X, problem.y, fw::KFold{});
  CHECK(search.best_parameters() == sample.parameters(search.best_index()));
  check_rejects([&] { return fw::grid_search(grid, problem.X, problem.y, fw::KFold{}); }, {"400000000", "sample"});
}

TEST_CASE("An axis takes a braced list, a standard range or an Eigen vector") {
  const Problem problem = make_problem();
  const auto scores = [&](const auto& axis) -> MatrixXd {
    return fw::grid_search(fw::Grid{ridge, axis}, problem.X, problem.y, fw::KFold{}).scores();
  };
  const MatrixXd expected = scores(fw::Axis{"alpha", {0.1, 1, 10}});
  CHECK(expected.rows() == 3);
  CHECK(identical(scores(fw::Axis{"alpha", std::vector{0.1, 1.0, 10.0}}), expected));
  CHECK(identical(scores(fw::Axis{"alpha", vector_of({0.1, 1, 10})}), expected));
  check_rejects([&] { return scores(fw::Axis{"alpha", std::vector<double>{}}); }, {"alpha"});
}

TEST_CASE("A search says when its winner lies on the edge of the grid") {
  // With nearly as many columns as rows, a moderate alpha beats both extremes.
  const Problem problem = make_problem({.rows = 20, .columns = 17});
  const auto on_edge = [&](const std::vector<double>& alphas) {
    const fw::Grid grid{ridge, fw::Axis{"alpha", alphas}};
    return fw::grid_search(grid, problem.X, problem.y, fw::LeaveOneOut{}).best_on_edge();
  };
  CHECK(!on_edge({1e-6, 1, 1e6}));
  CHECK(on_edge({1, 1e3, 1e6}));
  CHECK(on_edge({1e-9, 1e-6, 1}));
}

}  // namespace grid_test
