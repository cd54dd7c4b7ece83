#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace any_estimator_test {

using namespace support;

TEST_CASE("Different kinds of estimator compete on the same folds, with the scores of refits") {
  const Problem problem = make_problem({.rows = 30});
  std::vector<fw::AnyEstimator> candidates{ridge(30), {lasso(0.01), "lasso"}, ridge(1), lasso(1), fw::OLS{}};
  CHECK(check_search_equals_refits(candidates, problem, fw::KFold{}, iterative_tolerance) == fw::Method::moments);
  candidates.insert(candidates.begin() + 1, ShrunkenMean{});
  check_every_splitter_equals_refits(candidates, problem, iterative_tolerance);
  CHECK(fw::grid_search(candidates, problem.X, problem.y, fw::KFold{}).parameter_labels(2) ==
        std::vector<std::string>{"lasso"});
}

TEST_CASE("AnyEstimator gives back its estimator and model, and compares like with like") {
  const fw::AnyEstimator any = ridge(1);
  CHECK(any.as<fw::Ridge>() == ridge(1));
  CHECK(!any.as<fw::Lasso>());
  CHECK(relative_error(fit(any, four_points()).as<fw::LinearModel>().value().coefficients()(0), 5.5 / 6) < 1e-15);
  CHECK(any.simpler_than(ridge(0.5)));
  CHECK(!any.simpler_than(lasso(0.5)));
}

TEST_CASE("Classifiers inside AnyEstimator are scored as classifiers") {
  Problem problem = make_problem({.noise = 2});
  problem.y = 3 + 4 * (problem.y.array() > 3).cast<double>();
  const fw::LogisticRegression logistic;
  const auto score = [&](const auto& estimator, const auto&... metric) {
    return fw::cross_validate(estimator, problem.X, problem.y, fw::KFold{}, metric...).mean();
  };
  CHECK(score(fw::AnyEstimator(logistic)) == score(logistic, fw::zero_one_loss));
  CHECK(relative_error(score(fw::AnyEstimator(logistic), fw::log_loss), score(logistic, fw::log_loss)) < 1e-6);
  check_rejects([&] { return score(fw::AnyEstimator(ridge(1)), fw::log_loss); }, {"no predict_proba"});
  check_rejects(
      [&] {
        return fw::grid_search(std::vector<fw::AnyEstimator>{logistic, ridge(1)}, problem.X, problem.y, fw::KFold{});
      },
      {"name the metric"});
}

TEST_CASE("AnyEstimator hands a user's type only finite values") {
  Problem problem = make_problem();
  problem.X(7, 2) = not_a_number;
  check_rejects([&] { return fit(fw::AnyEstimator(ShrunkenMean{}), problem); }, {"X(7, 2) is nan"});
  check_rejects([&] { return fw::cross_validate(fw::AnyEstimator(ShrunkenMean{}), problem.X, problem.y, fw::KFold{}); },
                {"X(7, 2) is nan"});
}

}  // namespace any_estimator_test
