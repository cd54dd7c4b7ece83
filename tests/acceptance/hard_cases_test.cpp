#include <cmath>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace hard_cases_test {

using namespace support;

using Eigen::MatrixXf;
using Eigen::VectorXf;

/// Checks that paths and every kind of cross-validation agree with single fits on this problem.
void check_every_path(const Problem& problem) {
  check_path_equals_fits(ridge, problem, {0.01, 3});
  check_path_equals_fits(lasso, problem, {0.01, 0.3}, iterative_tolerance);
  check_every_splitter_equals_refits(only_ols(), problem);
  check_every_splitter_equals_refits(each(ridge, {0.01, 3}), problem);
  check_every_splitter_equals_refits(each(scaled_ridge, {0.01, 3}), problem);
  check_every_splitter_equals_refits(each(lasso, {0.01, 0.3}), problem, iterative_tolerance);
  check_every_splitter_equals_refits(each(scaled_lasso, {0.01, 0.3}), problem, iterative_tolerance);
}

template <class Estimator, class Splitter>
VectorXd mean_scores(const std::vector<Estimator>& candidates, const Problem& problem, const Splitter& splitter) {
  return fw::grid_search(candidates, problem.X, problem.y, splitter, options_for(problem)).mean_scores();
}

template <class Estimator>
double leave_one_out(const Estimator& estimator, const Problem& problem) {
  return mean_scores(std::vector{estimator}, problem, fw::LeaveOneOut{})(0);
}

template <class Estimator>
void check_same_scores(const std::vector<Estimator>& candidates, const Problem& changed, const Problem& original,
                       double tolerance) {
  const auto error = [&](const auto& splitter) {
    return entrywise_error(mean_scores(candidates, changed, splitter), mean_scores(candidates, original, splitter));
  };
  CHECK(error(fw::KFold{.folds = 2}) < tolerance);
  CHECK(error(fw::Holdout{.test_fraction = 0.5}) < tolerance);
  CHECK(error(fw::LeaveOneOut{}) < tolerance);
}

template <class Estimator>
double slope(const Estimator& estimator, const Problem& problem) {
  return fit(estimator, problem).coefficients()(0);
}

void check_slopes_of_four_points(const Problem& problem) {
  CHECK(relative_error(slope(fw::OLS{}, problem), 1.1) < 1e-13);
  CHECK(relative_error(slope(ridge(1), problem), 5.5 / 6) < 1e-13);
  CHECK(relative_error(slope(lasso(0.5), problem), 0.7) < 1e-13);
  CHECK(relative_error(fit(scaled_ridge(1), problem).final_step().coefficients()(0), 1.1 / std::sqrt(1.25)) < 1e-13);
}

void check_leave_one_out_of_four_points(const Problem& problem) {
  CHECK(rounds_to(leave_one_out(fw::OLS{}, problem), 2.216553, 6));
  CHECK(rounds_to(leave_one_out(ridge(1), problem), 2.588620, 6));
  CHECK(rounds_to(leave_one_out(scaled_ridge(1), problem), 2.335105, 6));
}

Problem small_problem() { return make_problem({.rows = 14, .columns = 3}); }

TEST_CASE("Four points give the values worked out by hand") {
  check_slopes_of_four_points(four_points());
  check_leave_one_out_of_four_points(four_points());
}

TEST_CASE("A constant column gets a coefficient of exactly zero") {
  Problem problem = make_problem({.rows = 7, .columns = 3, .weighted = GENERATE(false, true)});
  problem.X.col(0).setConstant(0.1);
  CHECK(slope(fw::OLS{}, problem) == 0);
  CHECK(slope(ridge(1e-30), problem) == 0);
  CHECK(slope(lasso(0), problem) == 0);
  CHECK(fit(scaled_ridge(1), problem).final_step().coefficients()(0) == 0);
  CHECK(fw::regularization_path(ridge(1), problem.X, problem.y, {0.0, 1.0}).coefficients().row(0).isZero(0));
  check_every_path(problem);
}

TEST_CASE("A column may be constant in one training fold") {
  Problem problem = make_problem({.rows = 6, .columns = 2});
  problem.X.col(1) = vector_of({0, 0, 0, 0, 0, 1}).array() + GENERATE(0.0, 0.1);
  check_every_path(problem);
}

TEST_CASE("The units of X do not matter") {
  const double unit = GENERATE(1e-30, 1e30);
  const Problem line = four_points();
  CHECK(relative_error(fit(fw::OLS{}, {unit * line.X, line.y}).predict(MatrixXd(unit * line.X)), 1.1 * line.X) < 1e-14);
  CHECK(relative_error(slope(ridge(unit * unit), {unit * line.X, line.y}), 5.5 / 6 / unit) < 1e-14);
  CHECK(relative_error(slope(lasso(0.5 * unit), {unit * line.X, line.y}), 0.7 / unit) < 1e-14);

  const Problem original = small_problem();
  const Problem rescaled{unit * original.X, original.y};
  check_same_scores(only_ols(), rescaled, original, 1e-10);
  check_same_scores(each(scaled_ridge, {0.1, 3}), rescaled, original, 1e-10);
  check_same_scores(each(scaled_lasso, {0.1, 0.3}), rescaled, original, 1e-10);
  check_every_path(rescaled);
}

TEST_CASE("Offsets cost no digits") {
  Problem shifted = four_points();
  double tolerance = 1e-10;
  SECTION("in x") {
    shifted.X.array() += 1.7e9;
    check_leave_one_out_of_four_points(shifted);
  }
  SECTION("in y") {
    shifted.y.array() += 1.7e9;
    tolerance = 1e-6;  // Predictions near 1.7e9 are multiples of 2.4e-7.
  }
  check_slopes_of_four_points(shifted);
  check_path_equals_fits(ridge, shifted, {0.1, 1});
  check_path_equals_fits(lasso, shifted, {0.1, 0.5});
  check_same_scores(only_ols(), shifted, four_points(), tolerance);
  check_same_scores(each(ridge, {1}), shifted, four_points(), tolerance);
  check_same_scores(each(scaled_ridge, {1}), shifted, four_points(), tolerance);
  check_same_scores(each(lasso, {0.1}), shifted, four_points(), tolerance);
  check_same_scores(each(scaled_lasso, {0.1}), shifted, four_points(), tolerance);
}

TEST_CASE("A timestamp and an indicator are both fitted") {
  const VectorXd index = VectorXd::LinSpaced(8, 0, 7);
  const VectorXd odd = vector_of({0, 1, 0, 1, 0, 1, 0, 1});
  Problem problem{MatrixXd(8, 2), 0.1 * index + 5 * odd};
  problem.X << 1.7e9 + 1e7 * index.array(), odd;
  const auto model = fit(fw::OLS{}, problem);
  CHECK(entrywise_error(model.coefficients(), vector_of({1e-8, 5})) < 1e-13);
  CHECK(relative_error(model.predict(problem.X), problem.y) < 1e-14);

  problem.y += Random(1).noise(8, 1);
  check_every_path(problem);
}

TEST_CASE("Raw powers of years fit a cubic exactly, from doubles and from floats") {
  const MatrixXd years = VectorXd::LinSpaced(21, 2000, 2020);
  Problem cubic{years, (years.array() - 2010).cube()};
  CHECK(1 - fw::r2_score(cubic.y, VectorXd(fit(polynomial_ols(3), cubic).predict(years))) < 1e-14);
  CHECK(leave_one_out(polynomial_ols(3), cubic) < 1e-14 * cubic.y.squaredNorm());
  CHECK(mean_scores(each(polynomial_ols, {2, 3}), cubic, fw::KFold{})(1) < 1e-14 * cubic.y.squaredNorm());

  const MatrixXf float_years = years.cast<float>();
  const VectorXf predictions = polynomial_ols(3).fit(float_years, VectorXf(cubic.y.cast<float>())).predict(float_years);
  CHECK(relative_error(predictions.cast<double>(), cubic.y) < 1e-7);
}

TEST_CASE("A million rows of floats are summed in double", "[threads]") {
  MatrixXf X = Random(1).noise(1'000'000, 2).cast<float>();
  X.col(1) *= 0.05F;
  const VectorXf y = X.col(0) + X.col(1);
  CHECK(relative_error(fw::OLS{}.fit(X, y).coefficients(), vector_of({1, 1})) < 1e-5);
}

TEST_CASE("Collinear columns share the slope by minimum norm in the caller's units") {
  const double multiple = GENERATE(1.0, 2.0);
  const Problem problem{four_points().X * MatrixXd{{1, multiple}}, four_points().y};
  const VectorXd expected = 1.1 / (1 + multiple * multiple) * vector_of({1, multiple});
  CHECK(relative_error(fit(fw::OLS{}, problem).coefficients(), expected) < 1e-13);
  CHECK(relative_error(fw::regularization_path(ridge(1), problem.X, problem.y, {1.0, 0.0}).coefficients().col(1),
                       expected) < 1e-13);
  CHECK(rounds_to(leave_one_out(fw::OLS{}, problem), 2.216553, 6));

  Problem larger = small_problem();
  larger.X.col(2) = multiple * larger.X.col(0);
  check_every_splitter_equals_refits(only_ols(), larger);
  check_every_splitter_equals_refits(each(ridge, {0, 0.01}), larger);
  check_every_splitter_equals_refits(each(scaled_lasso, {0.01, 0.3}), larger, iterative_tolerance);
}

TEST_CASE("Columns that are collinear up to rounding count as one") {
  const Problem celsius = make_problem({.rows = 30, .columns = 1});
  const double expected = slope(fw::OLS{}, celsius);
  SECTION("Celsius beside Kelvin") {
    Problem both{MatrixXd(30, 2), celsius.y};
    both.X << celsius.X, celsius.X.array() + 273.15;
    CHECK(relative_error(fit(fw::OLS{}, both).coefficients(), vector_of({expected / 2, expected / 2})) < 1e-10);
    check_same_scores(only_ols(), both, celsius, 1e-10);
  }
}

TEST_CASE("The intercept is never penalised") {
  const Problem problem{column_of({1, 2, 3, 4, 5}), vector_of({101, 102, 103, 104, 105})};
  const VectorXd expected = 103 + (problem.X.array() - 3) * 10 / (10 + 1e6);
  CHECK(relative_error(fit(ridge(1e6), problem).predict(problem.X), expected) < 1e-14);
  CHECK(relative_error(fit(lasso(1e6), problem).intercept(), 103) < 1e-14);
  CHECK(relative_error(leave_one_out(ridge(1e15), problem), 2 * 1.25 * 1.25) < 1e-12);
}

TEST_CASE("The score of a nearly perfect fit does not cancel") {
  const Problem problem = make_problem({.rows = 200, .noise = 1e-9});
  CHECK(relative_error(mean_scores(only_ols(), problem, fw::KFold{})(0), 1e-18) < 0.3);
  check_every_splitter_equals_refits(only_ols(), problem, 0.01);
  check_search_equals_refits(each(scaled_ridge, {0, 1e-7, 1}), problem, fw::KFold{}, 0.01);
  check_search_equals_refits(each(lasso, {0, 1e-9}), problem, fw::KFold{}, 0.01);
}

TEST_CASE("The fold that leaves out a huge outlier is fitted as if it never existed") {
  const Problem five{column_of({1, 2, 3, 4, 1e12}), vector_of({1, 3, 2, 5, 1})};
  const auto scores = fw::grid_search(only_ols(), five.X, five.y, fw::LeaveOneOut{}).scores();
  CHECK(relative_error(scores(0, 4), squared(1.1e12 - 1)) < 1e-12);
  check_every_path(five);

  Problem larger = small_problem();
  larger.X(GENERATE(0, 13), 1) = 1e12;
  check_every_path(larger);
}

TEST_CASE("A row of weight zero does not exist") {
  const Problem problem{column_of({1e6, 1, 2, 3, 4}), vector_of({-1e6, 1, 3, 2, 5}), vector_of({0, 1, 1, 1, 1})};
  check_slopes_of_four_points(problem);
  check_leave_one_out_of_four_points(problem);
  check_path_equals_fits(ridge, problem, {0.1, 1});
  check_path_equals_fits(lasso, problem, {0.1, 0.5});

  Problem larger = make_problem({.rows = 14, .columns = 3, .weighted = true});
  larger.X(0, 0) = 1e12;
  larger.weights(0) = 0;
  check_search_equals_refits(each(scaled_ridge, {0.01, 3}), larger, fw::KFold{.folds = 3});
  check_search_equals_refits(each(lasso, {0.01, 0.3}), larger, fw::KFold{.folds = 3}, iterative_tolerance);
}

TEST_CASE("Leave-one-out is right on wide data and at leverage 1") {
  const Problem wide{MatrixXd{{1, 0, 2, 1}, {0, 1, 1, 3}, {2, 2, 0, 1}}, vector_of({1, 2, 4})};
  CHECK(rounds_to(leave_one_out(ridge(1), wide), 3.300079923817, 12));
  const Problem lone_row{MatrixXd{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 1}}, vector_of({1, 3, 2, 5, 9})};
  CHECK(rounds_to(leave_one_out(ridge(1e-15), lone_row), 4.223243, 6));
  CHECK(rounds_to(leave_one_out(fw::OLS{}, lone_row), 4.223243, 6));
}

TEST_CASE("Nothing leaks through the scaler") {
  // A scaler fitted on all rows would make 0.1 win.
  const auto search = fw::grid_search(each(scaled_lasso, {1, 0.3, 0.1, 0.03, 0.01}), column_of({1, 2, 3, 4, 5, 100}),
                                      vector_of({1, 2, 3, 4, 5, 6}), fw::KFold{.folds = 3, .shuffle = false});
  CHECK(search.best_index() == 0);
  CHECK(rounds_to(search.best_score(), 11.714904, 6));
}

TEST_CASE("A constant target gives zero coefficients and no error") {
  const Problem constant{four_points().X, vector_of({3, 3, 3, 3})};
  CHECK(slope(fw::OLS{}, constant) == 0);
  CHECK(slope(ridge(1), constant) == 0);
  CHECK(slope(lasso(0), constant) == 0);
  CHECK(fit(elastic_net(0.1), constant).intercept() == 3);
  check_every_path(constant);

  const Problem one_step{four_points().X, vector_of({0, 0, 0, 1})};
  check_search_equals_refits(each(ridge, {0, 1}), one_step, fw::LeaveOneOut{});
  check_search_equals_refits(each(scaled_lasso, {0, 0.1}), one_step, fw::LeaveOneOut{}, iterative_tolerance);
}

TEST_CASE("Tied features enter the Lasso together") {
  const Problem tied{MatrixXd{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}, vector_of({2, 0, 0, -2})};
  CHECK(relative_error(fit(lasso(0.25), tied).coefficients(), vector_of({0.75, 0.75})) < 1e-14);
  check_path_equals_fits(lasso, tied, {1, 0.25, 0});
}

TEST_CASE("Lasso at or near alpha 0 is least squares") {
  const double alpha = GENERATE(0.0, 1e-14);
  CHECK(relative_error(slope(lasso(alpha), four_points()), 1.1) < 1e-12);
  CHECK(rounds_to(leave_one_out(lasso(alpha), four_points()), 2.216553, 6));

  const Problem problem = make_problem({.columns = 10, .correlation = 0.99});
  CHECK(relative_error(fit(lasso(alpha), problem).coefficients(), fit(fw::OLS{}, problem).coefficients()) < 1e-9);
  CHECK(relative_error(mean_scores(each(lasso, {alpha}), problem, fw::KFold{}),
                       mean_scores(only_ols(), problem, fw::KFold{})) < 1e-9);
}

TEST_CASE("Any number of copies of a column share its coefficient equally") {
  const Problem line = make_problem({.rows = 100, .columns = 1});
  const double slope = fit(fw::OLS{}, line).coefficients()[0];
  for (Index copies = 2; copies <= 60; ++copies) {
    CAPTURE(copies);
    const VectorXd shares = VectorXd::Constant(copies, slope / static_cast<double>(copies));
    CHECK(relative_error(fit(fw::OLS{}, {line.X.replicate(1, copies), line.y}).coefficients(), shares) < 1e-12);
  }
}

TEST_CASE("A wide fit interpolates its rows however long one column is") {
  Problem wide = make_problem({.rows = 3, .columns = 40});
  wide.X.col(0) *= GENERATE(1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e12);
  CHECK(relative_error(fit(fw::OLS{}, wide).predict(wide.X), wide.y) < 1e-12);
}

TEST_CASE("One dominant weight does not make a float column look constant") {
  const VectorXd y = VectorXd::LinSpaced(50, 0, 49);
  const Eigen::MatrixXf X = (2000 + y.array()).cast<float>();
  VectorXd weights = VectorXd::Ones(50);
  weights[0] = 1e12;
  CHECK(relative_error(fw::OLS{}.fit(X, y, weights).coefficients()[0], 1) < 1e-12);
}

TEST_CASE("Floats are exact as given, so a small difference of large ones is signal") {
  MatrixXf X(60, 2);
  Random random(1);
  for (Index i = 0; i < X.rows(); ++i) {
    X(i, 0) = 1.7e9F + 128 * static_cast<float>(random.below(10'000));  // Floats are 128 apart here.
    X(i, 1) = X(i, 0) + 128 * static_cast<float>(random.below(3));
  }
  const VectorXd y = (X.col(1) - X.col(0)).cast<double>();
  const auto check = [](const fw::LinearModel& model) {
    CHECK(relative_error(model.coefficients(), vector_of({-1, 1})) < 1e-9);
  };
  check(fw::OLS{}.fit(X, y));
  check(fw::AnyEstimator(fw::OLS{}).fit(X, y).as<fw::LinearModel>().value());
  check(fw::Pipeline{fw::MeanImputer{}, fw::OLS{}}.fit(X, y).final_step());
  CHECK(fw::cross_validate(fw::OLS{}, X, y, fw::KFold{}).mean() < 1e-9);

  const MatrixXf years{{2019, 2019 * 2019}, {2020, 2020 * 2020}, {2021, 2021 * 2021}};
  CHECK(relative_error(fw::OLS{}.fit(years, vector_of({1, 0, 1})).coefficients(), vector_of({-4040, 1})) < 1e-9);
}

}  // namespace hard_cases_test
