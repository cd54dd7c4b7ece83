#include <foldwise/foldwise.hpp>

#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace validation_curve_test {

using namespace support;

/// The same splits, scored on the rows that they train on.
Splits on_training_rows(Splits splits) {
  for (fw::Split& split : splits) split.test = split.train;
  return splits;
}

template <class Make, class Splitter>
void check_curve_equals_refits(Make make, const Problem& problem, const Splitter& splitter) {
  const VectorXd values = vector_of({1, 0.01, 30});
  const fw::Grid grid{make, fw::Axis{"value", values}};
  const fw::ValidationCurve curve = fw::validation_curve(grid, problem.X, problem.y, splitter, options_for(problem));
  const std::vector candidates{grid[0], grid[1], grid[2]};
  const Splits splits = splits_of(splitter, problem.y.size());
  check_scores_equal_refits(curve.validation.scores, candidates, problem, splits, 1e-9);
  check_scores_equal_refits(curve.training.scores, candidates, problem, on_training_rows(splits), 1e-9);
  CHECK(identical(curve.values, values));
  CHECK(curve.validation.mean(curve.best_index) == curve.validation.mean.minCoeff());
}

TEST_CASE("A validation curve has the scores of refits on both sides, by every method") {
  const Problem problem = make_problem({.rows = 30, .columns = GENERATE(4, 50), .weighted = GENERATE(false, true)});
  check_curve_equals_refits(ridge, problem, fw::KFold{});
  check_curve_equals_refits(ridge, problem, fw::LeaveOneOut{});
  check_curve_equals_refits([](double alpha) { return fw::Pipeline{fw::MeanImputer{}, ridge(alpha)}; }, problem,
                            fw::KFold{});
  check_curve_equals_refits([](double factor) { return ShrunkenMean{factor}; }, {problem.X, problem.y}, fw::KFold{});
}

TEST_CASE("A curve's spread is the sample deviation over the folds") {
  // The halves' means are 2 and 3.5, which leaves squared errors of (1, 1) and (2.25, 2.25) in training.
  const fw::Grid grid{[](double factor) { return ShrunkenMean{factor}; }, fw::Axis{"factor", {1.0}}};
  const fw::ValidationCurve curve =
      fw::validation_curve(grid, four_points().X, four_points().y, fw::KFold{.folds = 2, .shuffle = false});
  CHECK(curve.training.mean(0) == 1.625);
  CHECK(relative_error(curve.training.deviation(0), 1.25 / std::sqrt(2.0)) < 1e-15);
}

TEST_CASE("A validation curve's band is the standard error of the search") {
  const Problem problem = make_problem({.weighted = true});
  const fw::Grid grid{ridge, fw::Axis{"alpha", {0.1, 10}}};
  const auto curve = fw::validation_curve(grid, problem.X, problem.y, fw::KFold{}, options_for(problem));
  const auto search = fw::grid_search(grid, problem.X, problem.y, fw::KFold{}, options_for(problem));
  CHECK(relative_error(curve.validation.standard_error, search.standard_errors()) < 1e-12);
  auto changed = curve;
  changed.validation.deviation *= 2;
  CHECK(fw::to_svg(changed) == fw::to_svg(curve));
  changed.validation.standard_error *= 2;
  CHECK(fw::to_svg(changed) != fw::to_svg(curve));
}

}  // namespace validation_curve_test
