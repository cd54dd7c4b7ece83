#include <algorithm>
#include <cmath>
#include <exception>
#include <foldwise/foldwise.hpp>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace grid_search_test {

using namespace support;

constexpr fw::KFold halves{.folds = 2, .shuffle = false};

/// On the data of search_scripted its fold scores are `mean` - 0.5 and `mean` + 0.5, so their standard error is 0.5.
struct Scripted {
  enum class Fault { none, no_convergence, broken };

  double alpha = 0;
  double mean = 1;
  Fault fault = Fault::none;

  [[nodiscard]] ConstantModel fit(const MatrixXd& X, const VectorXd& /*y*/) const {
    if (fault == Fault::no_convergence) throw fw::ConvergenceError("gave up");
    if (fault == Fault::broken) throw std::domain_error("broken");
    return {std::sqrt(mean + X.mean())};
  }
  [[nodiscard]] bool simpler_than(const Scripted& other) const { return alpha > other.alpha; }
};

auto search_scripted(const std::vector<Scripted>& candidates, const fw::Options& options = {}) {
  return fw::grid_search(candidates, column_of({0.5, 0.5, -0.5, -0.5}), vector_of({0, 0, 0, 0}), halves, options);
}

struct NegatedError {
  static constexpr bool higher_is_better = true;
  double operator()(const VectorXd& y, const VectorXd& predictions) const { return -(y - predictions).squaredNorm(); }
};

TEST_CASE("A search reports every score and picks the lowest mean") {
  const auto search = search_scripted({{.mean = 5}, {.mean = 2}, {.mean = 3}});
  CHECK(relative_error(search.scores(), MatrixXd{{4.5, 5.5}, {1.5, 2.5}, {2.5, 3.5}}) < 1e-14);
  CHECK(relative_error(search.mean_scores(), vector_of({5, 2, 3})) < 1e-14);
  CHECK(relative_error(search.standard_errors(), vector_of({0.5, 0.5, 0.5})) < 1e-14);
  CHECK(search.best_index() == 1);
  CHECK(relative_error(search.best_score(), 2) < 1e-14);
  CHECK(search.best_estimator().mean == 2);
  CHECK(search.best_model().value == std::sqrt(2.0));
  CHECK(search.method() == fw::Method::refits);
}

TEST_CASE("The winner is refitted on all rows, with their weights") {
  const Problem problem = make_problem({.weighted = true});
  const auto check_refit = [&](const auto& candidates, const auto& splitter) {
    const auto search = fw::grid_search(candidates, problem.X, problem.y, splitter, {.weights = problem.weights});
    const auto expected = fit(search.best_estimator(), problem);
    CHECK(relative_error(search.best_model().predict(problem.X), expected.predict(problem.X)) < 1e-9);
  };
  check_refit(each(ridge, {100, 1, 10}), fw::Holdout{});
  check_refit(each(ridge, {100, 1, 10}), fw::LeaveOneOut{});
  check_refit(each(scaled_lasso, {1, 0.01, 0.1}), fw::KFold{});
  check_refit(each_degree_and_alpha(polynomial_ridge), fw::KFold{});
}

TEST_CASE("A metric may declare that higher is better") {
  const Problem line = four_points();
  const std::vector<ShrunkenMean> candidates{{0}, {1}, {5}};
  const auto search = fw::grid_search(candidates, line.X, line.y, halves, NegatedError{});
  CHECK(search.best_index() == 1);
  CHECK(search.best_score() == -(6.5 + 9) / 2);
}

TEST_CASE("Ties go to the simpler candidate in any order, or else to the earlier") {
  const Problem line = four_points();
  const auto winner = [&](const auto& candidates, const MatrixXd& X) {
    return fw::grid_search(candidates, X, line.y, halves).best_index();
  };
  CHECK(winner(each(lasso, {10, 100}), line.X) == 1);
  CHECK(winner(each(lasso, {100, 10}), line.X) == 0);
  CHECK(winner(each(scaled_lasso, {10, 100}), line.X) == 1);

  const MatrixXd uninformative = MatrixXd::Zero(4, 1);
  const std::vector pipelines{polynomial_ridge(2, 100), polynomial_ridge(1, 1), polynomial_ridge(1, 10)};
  CHECK(winner(pipelines, uninformative) == 2);
  CHECK(winner(std::vector<ShrunkenMean>{{5}, {1}, {1}}, line.X) == 1);
}

TEST_CASE("The one-standard-error rule picks the simplest candidate near the best, in any order") {
  std::vector<Scripted> candidates{{8, 5}, {4, 3.4}, {2, 3.0}, {1, 3.3}};
  do {
    const auto search = search_scripted(candidates, {.selection = fw::Selection::one_standard_error});
    CHECK(search.best_estimator().alpha == 4);
    CHECK(relative_error(search.best_score(), 3.4) < 1e-14);
    CHECK(search_scripted(candidates).best_estimator().alpha == 2);
  } while (std::next_permutation(candidates.begin(), candidates.end(),
                                 [](const Scripted& a, const Scripted& b) { return a.simpler_than(b); }));
}

TEST_CASE("The one-standard-error rule needs two folds") {
  const Problem line = four_points();
  const fw::Options options{.selection = fw::Selection::one_standard_error};
  check_rejects([&] { return fw::grid_search(each(ridge, {1, 2}), line.X, line.y, fw::Holdout{}, options); },
                {"grid_search: ", "fold"});
}

TEST_CASE("A candidate that scores NaN or does not converge is marked as failed and cannot win") {
  const Scripted scores_nan{.alpha = 9, .mean = not_a_number};
  const Scripted gives_up{.alpha = 9, .fault = Scripted::Fault::no_convergence};
  const fw::Options options{.selection = GENERATE(fw::Selection::best, fw::Selection::one_standard_error)};
  const auto search = search_scripted({scores_nan, {.mean = 2}, {.mean = 1}, gives_up}, options);
  CHECK(search.best_index() == 2);
  CHECK(search.failed(0));
  CHECK(!search.failed(1));
  CHECK(search.failed(3));
  CHECK(std::isnan(search.mean_scores()(3)));
  check_mentions(std::string(search.failure(3)), {"gave up"});

  CHECK_THROWS_AS(search_scripted({scores_nan, scores_nan}), std::exception);
  check_mentions(thrown_message<std::exception>([&] { return search_scripted({gives_up}); }), {"gave up"});
}

TEST_CASE("A Lasso that does not converge fails alone") {
  const Problem problem = make_problem({.rows = 50, .columns = 300, .correlation = 0.99});
  const std::vector<fw::Lasso> candidates{{.alpha = 1e-4, .max_iterations = 1}, {.alpha = 100, .max_iterations = 1}};
  const auto search = fw::grid_search(candidates, problem.X, problem.y, fw::KFold{});
  CHECK(search.failed(0));
  CHECK(search.best_index() == 1);
  CHECK_THROWS_AS(fw::cross_validate(candidates[0], problem.X, problem.y, fw::KFold{}), fw::ConvergenceError);
}

TEST_CASE("Any other exception ends the search") {
  CHECK_THROWS_AS(search_scripted({{}, {.fault = Scripted::Fault::broken}}), std::domain_error);
}

TEST_CASE("A search rejects an empty list and a bad candidate") {
  const Problem line = four_points();
  check_rejects([] { return search_scripted({}); }, {"grid_search: ", "candidates"});
  check_rejects([&] { return fw::grid_search(each(ridge, {1, -2}), line.X, line.y, halves); }, {"alpha", "-2"});
  check_rejects([&] { return fw::grid_search(each(scaled_lasso, {1, -2}), line.X, line.y, halves); }, {"alpha", "-2"});
}

TEST_CASE("Past the memory limit a search takes a leaner path or refuses") {
  // The moments of 100 folds take 2.9 MB, and X takes 0.1 MB.
  const Problem problem = make_problem({.rows = 200, .columns = 60});
  const auto candidates = each(ridge, {1, 10});
  const fw::KFold folds{.folds = 100};
  const auto lean = fw::grid_search(candidates, problem.X, problem.y, folds, {.memory_limit = 1'000'000});
  check_scores_equal_refits(lean.scores(), candidates, problem, splits_of(folds, 200), closed_form_tolerance);
  check_rejects([&] { return fw::grid_search(candidates, problem.X, problem.y, folds, {.memory_limit = 100}); },
                {"grid_search: ", "memory_limit"});
}

TEST_CASE("Nothing taken from a temporary search dangles") {
  const auto& scores = search_scripted({{.mean = 2}}).mean_scores();
  const auto& model = search_scripted({{.mean = 4}}).best_model();
  CHECK(relative_error(scores(0), 2) < 1e-14);
  CHECK(model.value == 2);
}

TEST_CASE("Choices among classifiers default to the log loss, and reports to the share of mistakes") {
  // One row in twenty is positive, so that no alpha makes fewer mistakes than a constant.
  Random random(4);
  Problem rare{random.noise(600, 3), VectorXd(600)};
  rare.y = ((rare.X.col(0) + 2 * random.noise(600, 1)).array() > 3.6).cast<double>();
  const std::vector candidates{logistic(1e6), logistic(1)};
  const auto search = fw::grid_search(candidates, rare.X, rare.y, fw::KFold{});
  CHECK(search.metric_name() == "log_loss");
  CHECK(search.best_index() == 1);
  const std::vector<fw::AnyEstimator> rivals(candidates.begin(), candidates.end());
  CHECK(fw::grid_search(rivals, rare.X, rare.y, fw::KFold{}).metric_name() == "log_loss");
  CHECK(relative_error(fw::cross_validate(logistic(1e6), rare.X, rare.y, fw::KFold{}).mean(), rare.y.mean()) < 1e-12);
}

TEST_CASE("A fold that trains on one class is left out for all candidates, and the result says so") {
  Problem problem = make_labelled_problem(2);
  problem.y.head(12).setZero();
  const std::vector candidates{logistic(10), logistic(1)};
  const auto search = fw::grid_search(candidates, problem.X, problem.y, fw::TimeSeriesSplit{});
  const fw::TimeSeriesSplit later{.folds = 4, .test_size = 10};
  CHECK(search.left_out_folds() == Rows{0});
  CHECK(search.scores().col(0).array().isNaN().all());
  CHECK(relative_error(search.mean_scores(), fw::grid_search(candidates, problem.X, problem.y, later).mean_scores()) <
        1e-6);
  std::ostringstream text;
  text << search;
  check_mentions(text.str(), {"only one class: fold 0."});

  const auto pooled_over = [&](const fw::TimeSeriesSplit& splitter) {
    return fw::cross_validate(logistic(1), problem.X, problem.y, splitter, fw::pooled(fw::log_loss),
                              {.keep_models = true});
  };
  CHECK(relative_error(pooled_over({}).mean(), pooled_over(later).mean()) < 1e-6);
  CHECK(pooled_over({}).models().size() == 4);
  CHECK(fw::cross_val_predict(logistic(1), problem.X, problem.y, fw::TimeSeriesSplit{}).tested_rows() ==
        row_range(20, 60));
  CHECK(fw::learning_curve(logistic(1), problem.X, problem.y, fw::TimeSeriesSplit{}, {.points = 2}).left_out_folds ==
        Rows{0});

  problem.y.head(50).setZero();
  CHECK_THROWS_AS(fw::grid_search(candidates, problem.X, problem.y, fw::TimeSeriesSplit{}), fw::TooFewClasses);
}

TEST_CASE("A search's table names the one-standard-error rule") {
  const Problem problem = make_problem();
  std::ostringstream text;
  text << fw::grid_search(each(ridge, {0.1, 1}), problem.X, problem.y, fw::KFold{},
                          {.selection = fw::Selection::one_standard_error});
  check_mentions(text.str(), {"<- best by the one-standard-error rule"});
}

TEST_CASE("The memory limit reaches the fits inside pipelines and wrappers") {
  const Problem problem = make_problem({.rows = 200, .columns = 10});
  const auto within_a_megabyte = [&](const fw::AnyEstimator& estimator) {
    return fw::cross_validate(estimator, problem.X, problem.y, fw::KFold{}, {.memory_limit = 1'000'000});
  };
  const auto expanding = [](int degree) {
    return fw::Bagging{fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, ShrunkenMean{}}, 2};
  };
  CHECK_NOTHROW(within_a_megabyte(expanding(2)));
  // Degree 4 gives 1,000 columns, which take 1.3 MB on a fold's training rows.
  check_rejects([&] { return within_a_megabyte(expanding(4)); }, {"memory_limit"});
}

TEST_CASE("Many targets are searched without their products if those would pass the memory limit") {
  const MatrixXd X = make_problem({.rows = 40}).X;
  const MatrixXd Y = Random(2).noise(40, 400);
  const std::vector candidates = each(ridge, {0.1, 1, 10, 100});
  const auto lean = fw::grid_search(candidates, X, Y, fw::KFold{}, {.memory_limit = 1'000'000});
  CHECK(lean.method() == fw::Method::paths);
  CHECK(relative_error(lean.scores(), fw::grid_search(candidates, X, Y, fw::KFold{}).scores()) < 1e-9);
}

}  // namespace grid_search_test
