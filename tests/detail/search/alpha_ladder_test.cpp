#include <foldwise/detail/search/alpha_ladder.hpp>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace alpha_ladder_test {

using namespace support;

double variance_of(const VectorXd& y) { return (y.array() - y.mean()).square().mean(); }

template <class E>
auto tuned(const E& estimator, const Problem& problem, Index count = 100) {
  return fw::Tuned{fw::AlphaCandidates{estimator, count}}.fit(problem.X, problem.y);
}

TEST_CASE("A tuned elastic net finds the slope of an exact line, whatever the l1_ratio") {
  const VectorXd x = VectorXd::LinSpaced(20, 0, 1);
  const auto model = tuned(fw::ElasticNet{.l1_ratio = GENERATE(0.0, 1e-5, 0.1, 0.5, 1.0)}, {x, 100 * x});
  CHECK(relative_error(model.best_model().coefficients()(0), 100) < 1e-4);
}

TEST_CASE("In any units, a tuned model is never clearly worse than the untuned one or least squares", "[large]") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const auto unit = [&] { return std::pow(10.0, static_cast<double>(random.below(22) - 9)); };
    Problem problem = make_problem({.rows = 150, .noise = seed % 2 == 0 ? 0.5 : 1e-3, .seed = seed});
    problem.y *= unit();
    for (Index j = 0; j < problem.X.cols(); ++j) problem.X.col(j) *= unit();
    const auto error_of = [&](const auto& estimator) {
      return fw::cross_validate(estimator, problem.X, problem.y, fw::KFold{}).mean();
    };
    const auto check = [&](const auto& estimator) {
      CHECK(tuned(estimator, problem).search().best_score() <=
            1.05 * std::min(error_of(estimator), error_of(fw::OLS{})));
    };
    CAPTURE(seed);
    check(fw::Ridge{});
    for (const double l1_ratio : {0.0, 0.1, 1.0}) check(fw::ElasticNet{.l1_ratio = l1_ratio});
  }
}

TEST_CASE("A huge useless column does not hide the useful ones from a tuned classifier") {
  const Problem useful = make_labelled_problem(2, {.rows = 400});
  Problem all{MatrixXd(400, 6), useful.y};
  all.X << useful.X, 1e8 * Random(9).noise(400, 1);
  const fw::LogisticRegression estimator{.l1_ratio = GENERATE(0.0, 1.0)};
  CHECK(tuned(estimator, all, 30).search().best_score() < 1.05 * tuned(estimator, useful, 30).search().best_score());
}

TEST_CASE("The search looks past a flat stretch, to features that matter only together") {
  Random random(3);
  Problem problem{MatrixXd(200, 2), random.noise(200, 1)};
  problem.X.col(0) = 1e6 * random.noise(200, 1);
  problem.X.col(1) = problem.X.col(0) + problem.y;
  problem.y += 0.1 * random.noise(200, 1);
  CHECK(tuned(fw::ElasticNet{.l1_ratio = GENERATE(0.5, 1.0)}, problem).search().best_score() <
        0.02 * variance_of(problem.y));
}

TEST_CASE("The ladder stays at its count on ordinary data, and where min_ratio is given") {
  const Problem problem = make_problem({.rows = 300});
  const auto search =
      fw::grid_search(fw::AlphaCandidates{fw::ElasticNet{.l1_ratio = 1}}, problem.X, problem.y, fw::KFold{});
  CHECK(search.scores().rows() == 100);
  const VectorXd x = VectorXd::LinSpaced(20, 0, 1);
  const auto bounded = fw::Tuned{fw::AlphaCandidates{fw::ElasticNet{}, 10, 0.1}}.fit(MatrixXd(x), x);
  CHECK(bounded.search().scores().rows() == 10);
  CHECK(bounded.search().best_on_edge());
}

TEST_CASE("It does so for separable classes too, which have no unpenalised fit", "[large]") {
  Random random(3);
  const VectorXd duration = random.noise(300, 1);
  Problem problem{MatrixXd(300, 2), (duration.array() > 0).cast<double>()};
  problem.X.col(0) = 2e4 * random.noise(300, 1);
  problem.X.col(1) = problem.X.col(0) + duration;
  // Guessing scores log 2.
  CHECK(tuned(fw::LogisticRegression{.l1_ratio = GENERATE(0.0, 1.0)}, problem, 20).search().best_score() < 0.2);
}

TEST_CASE("It does so for a tall sparse X too") {
  Random random(3);
  const VectorXd signal = random.noise(600, 1);
  MatrixXd X = MatrixXd::Zero(600, 110);
  for (Index i = 0; i < X.rows(); ++i) X(i, 2 + i % 108) = 1;
  X.col(0) = random.noise(600, 1);
  X.col(1) = X.col(0) + 1e-3 * signal;
  const VectorXd y = signal + 3 * X.col(0) + 0.05 * random.noise(600, 1);
  const Eigen::SparseMatrix<double> sparse = X.sparseView();
  CHECK(fw::grid_search(fw::AlphaCandidates{fw::Lasso{}, 20}, sparse, y, fw::KFold{}).best_score() < 0.01);
}

}  // namespace alpha_ladder_test
