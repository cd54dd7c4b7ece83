#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace tuned_test {

using namespace support;

TEST_CASE("Cross-validating Tuned equals a search written out on each outer fold") {
  const Problem problem = make_problem({.weighted = GENERATE(false, true)});
  const VectorXd groups = VectorXd::LinSpaced(60, 0, 11.9).array().floor();
  const fw::Tuned tuned{fw::AlphaCandidates{fw::Lasso{}, 8, 1e-3}, fw::GroupKFold{.folds = 3, .groups = groups}};
  const fw::GroupKFold outer{.folds = 4, .groups = groups};
  fw::Options options = options_for(problem);
  options.keep_models = true;
  const auto nested = fw::cross_validate(tuned, problem.X, problem.y, outer, options);

  Index fold = 0;
  for (const fw::Split& split : splits_of(outer, 60)) {
    const Problem train = problem.subset(split.train);
    std::vector<fw::Lasso> candidates;
    for (const double alpha :
         fw::alpha_grid(fw::Lasso{}, train.X, train.y, {.count = 8, .min_ratio = 1e-3, .weights = train.weights}))
      candidates.push_back(lasso(alpha));
    const fw::GroupKFold inner{.folds = 3, .groups = VectorXd(groups(split.train))};
    const auto search = fw::grid_search(candidates, train.X, train.y, inner, options_for(train));
    CHECK(identical(nested.models()[static_cast<std::size_t>(fold)].search().scores(), search.scores()));
    CHECK(relative_error(nested.scores()(fold++), refit_scores(search.best_estimator(), problem, {split})(0)) < 1e-9);
  }
}

/// Regresses on one column, and fails unless it has been cut to the rows whose numbers are in the last.
struct OneColumn {
  Index column = 0;
  VectorXd row_numbers;

  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) const {
    if (!identical(X.col(X.cols() - 1), row_numbers)) throw std::logic_error("the wrong rows");
    return {VectorXd::Unit(X.cols(), column) * (X.col(column).dot(y) / X.col(column).squaredNorm()), 0};
  }
  [[nodiscard]] OneColumn for_rows(const Rows& rows) const { return {column, row_numbers(rows)}; }
};

TEST_CASE("On pure noise a search's best score is optimistic, and the nested score is not") {
  constexpr int trials = 30;
  constexpr Index rows = 30;
  const VectorXd numbers = VectorXd::LinSpaced(rows, 0, rows - 1);
  std::vector<OneColumn> candidates;
  candidates.reserve(40);
  for (Index j = 0; j < 40; ++j) candidates.push_back({j, numbers});
  const fw::KFold folds{.folds = 3};
  double best = 0;
  double nested = 0;
  Random random(1);
  for (int trial = 0; trial < trials; ++trial) {
    MatrixXd X = random.noise(rows, 41);
    X.col(40) = numbers;
    const VectorXd y = std::sqrt(rows) * random.noise(rows, 1).normalized();
    best += fw::grid_search(candidates, X, y, folds).best_score() / trials;
    nested += fw::cross_validate(fw::Tuned{candidates, folds}, X, y, folds).mean() / trials;
  }
  // Nothing can predict noise of variance 1 with a smaller error.
  CHECK(best < 0.92);
  CHECK(nested > 1);
}

TEST_CASE("Candidates that are made from the training rows are not cut again") {
  const Problem problem = make_problem();
  const auto make = [](const MatrixXd& X, const VectorXd& /*y*/) { return std::vector{OneColumn{0, X.col(4)}}; };
  const fw::Tuned tuned{.candidates = make, .selection = fw::Selection::one_standard_error};
  CHECK(identical(fw::cross_validate(tuned, problem.X, problem.y, fw::KFold{}).scores(),
                  fw::cross_validate(make(problem.X, {})[0], problem.X, problem.y, fw::KFold{}).scores()));
}

TEST_CASE("Tuned refuses weights that its candidates would ignore") {
  const Problem problem = make_problem({.weighted = true});
  const fw::Tuned tuned{[](const MatrixXd& /*X*/, const VectorXd& y) { return std::vector{lasso(y.mean())}; }};
  CHECK(tuned.fit(problem.X, problem.y).search().best_estimator().alpha == problem.y.mean());
  check_rejects([&] { return tuned.fit(problem.X, problem.y, problem.weights); }, {"Tuned::fit", "weights"});
}

}  // namespace tuned_test
