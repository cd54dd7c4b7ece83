#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace fold_moments_test {

using namespace support;

fw::FoldMoments in_chunks(const Problem& problem, Index chunk, Index folds = 4) {
  fw::FoldMoments moments(problem.X.cols(), {.folds = folds, .seed = 3});
  for (Index first = 0; first < problem.y.size(); first += chunk) {
    const Problem part = problem.subset(row_range(first, std::min(first + chunk, problem.y.size())));
    moments.add(part.X, part.y, {.weights = part.weights});
  }
  return moments;
}

template <class Estimator>
void check_equals_refits(const std::vector<Estimator>& candidates, const Problem& problem, double tolerance) {
  const Splits splits = splits_of(fw::StreamedKFold{.folds = 4, .seed = 3}, problem.y.size());
  for (const Index chunk : {1, 37, 1000}) {
    CAPTURE(chunk);
    const auto search = fw::grid_search(candidates, in_chunks(problem, chunk));
    check_scores_equal_refits(search.scores(), candidates, problem, splits, tolerance);
    CHECK(relative_error(search.best_model().predict(problem.X),
                         support::fit(search.best_estimator(), problem).predict(problem.X)) < tolerance);
  }
}

TEST_CASE("A search on moments equals refits on the rows, however they were chunked") {
  Problem problem = make_problem({.rows = GENERATE(12, 200), .columns = 14, .weighted = GENERATE(false, true)});
  if (problem.weighted()) problem.weights(5) = 0;
  check_equals_refits(std::vector{fw::OLS{}, fw::OLS{.fit_intercept = false}}, problem, 1e-9);
  check_equals_refits(std::vector{lasso(0.01), lasso(0.3)}, problem, 1e-7);
  const auto scaled = [](double alpha) { return fw::Pipeline{fw::StandardScaler{}, ridge(alpha)}; };
  check_equals_refits(std::vector{scaled(0.1), scaled(30)}, problem, 1e-9);
}

TEST_CASE("Moments lose nothing to offsets, constants, collinearity, conditioning or a nearly perfect fit") {
  Problem problem = make_problem({.rows = 300});
  double tolerance = 1e-9;
  SECTION("offsets") { problem.X.array() += 1.7e9; }
  SECTION("a constant") { problem.X.col(1).setConstant(0.1); }
  SECTION("a copy") { problem.X.col(4) = 2 * problem.X.col(0); }
  SECTION("a condition number of 1e7") {
    problem.X.col(4) = problem.X.col(0) + 1e-7 * problem.X.col(4);
    tolerance = 1e-6;
  }
  SECTION("noise of 1e-9") {
    problem = make_problem({.rows = 300, .noise = 1e-9});
    tolerance = 1e-4;
  }
  check_equals_refits(std::vector{fw::OLS{}}, problem, tolerance);
}

TEST_CASE("Merged moments give the rows' alphas, pooled scores and model") {
  const Problem problem = make_problem({.rows = 101});
  fw::FoldMoments moments = in_chunks(problem.subset(row_range(0, 40)), 40);
  fw::FoldMoments later(5, moments.dealer());
  later.add(problem.X.bottomRows(61), problem.y.tail(61), {.first_row = 40});
  moments.merge(later);
  CHECK(moments.rows() == 101);
  CHECK(relative_error(fw::alpha_grid(fw::Lasso{}, moments), fw::alpha_grid(fw::Lasso{}, problem.X, problem.y)) <
        1e-12);
  CHECK(relative_error(fw::fit(ridge(1), moments).coefficients(), fit(ridge(1), problem).coefficients()) < 1e-12);
  const auto metric = fw::pooled(fw::r2_score);
  CHECK(relative_error(fw::grid_search(std::vector{ridge(1)}, moments, metric).best_score(),
                       fw::cross_validate(ridge(1), problem.X, problem.y, moments.dealer(), metric).mean()) < 1e-12);
}

TEST_CASE("A rolling window of days with decay equals a weighted search on those days' rows") {
  Problem problem = make_problem({.rows = 160});
  problem.weights.resize(160);
  fw::FoldMoments moments(5);
  for (Index day = 0; day < 8; ++day) {
    moments.decay(0.5);
    moments.add(problem.X.middleRows(20 * day, 20), problem.y.segment(20 * day, 20), {.folds = {19'000 + day}});
    moments.erase(19'000 + day - 6);
    problem.weights.segment(20 * day, 20).setConstant(std::pow(0.5, 7 - day));
  }
  const Problem kept = problem.subset(row_range(40, 160));
  const std::vector candidates{ridge(0.1), ridge(10)};
  const auto expected = fw::grid_search(candidates, kept.X, kept.y, fw::TimeSeriesSplit{.folds = 2}, options_for(kept));
  CHECK(relative_error(fw::grid_search(candidates, moments, fw::TimeSeriesSplit{.folds = 2}).mean_scores(),
                       expected.mean_scores()) < 1e-11);
}

TEST_CASE("A bad chunk is refused, and leaves the moments as they were") {
  Problem problem = make_problem({.rows = GENERATE(10, 200)});
  fw::FoldMoments moments = in_chunks(problem, 50);
  const VectorXd before = fw::fit(ridge(1), moments).coefficients();
  check_rejects([&] { moments.add(problem.X.leftCols(4), problem.y); }, {"4 columns", "5"});
  check_rejects([&] { moments.add(problem.X, problem.y, {.folds = {1, 2}}); }, {"folds has 2"});
  problem.X(7, 2) = 1e200;
  check_rejects([&] { moments.add(problem.X, problem.y); }, {"feature 2 is too large"});
  problem.X(7, 2) = not_a_number;
  check_rejects([&] { moments.add(problem.X, problem.y); }, {"X(7, 2) is nan"});
  check_rejects([&] { moments.merge(fw::FoldMoments(5)); }, {"folds or seed"});
  CHECK(moments.rows() == problem.y.size());
  CHECK(identical(fw::fit(ridge(1), moments).coefficients(), before));
  check_rejects([&] { return fw::grid_search(std::vector{ridge(1)}, moments, fw::mean_absolute_error); },
                {"needs the rows"});
  check_rejects([] { return fw::fit(ridge(1), fw::FoldMoments(5)); }, {"no rows"});
}

}  // namespace fold_moments_test
