#include <foldwise/detail/search/metric_checks.hpp>

#include "support/classification.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/test.hpp"

namespace metric_checks_test {

using namespace support;

TEST_CASE("A search refuses a metric by which perfect predictions are the worst") {
  const Problem problem = make_problem();
  const std::vector candidates = each(ridge, {1e4, 0.1, 100});
  const auto search_by = [&](const auto& metric) {
    return fw::grid_search(candidates, problem.X, problem.y, fw::KFold{}, metric);
  };
  const auto explained = [](const VectorXd& y, const VectorXd& p) { return fw::r2_score(y, p); };
  check_rejects([&] { return search_by(explained); }, {"grid_search: ", "perfect", "higher_is_better"});
  CHECK(search_by(fw::higher_is_better(explained)).best_index() == 1);
  CHECK(search_by(fw::higher_is_better(fw::pooled(explained))).scores().cols() == 1);
  const auto decibels = [](const VectorXd& y, const VectorXd& p) { return -std::log10((y - p).squaredNorm()); };
  check_rejects([&] { return search_by(decibels); }, {"perfect predictions as inf"});
  // Reporting chooses nothing.
  CHECK(fw::cross_validate(ridge(0.1), problem.X, problem.y, fw::KFold{}, explained).mean() > 0.8);
}

TEST_CASE("AUC is refused, pooled or not, where folds are too small to rank within") {
  const Problem problem = make_labelled_problem(2);
  const auto pooled_on = [&](Index folds) {
    return fw::cross_validate(logistic(1), problem.X, problem.y, fw::KFold{.folds = folds}, fw::pooled(fw::roc_auc))
        .mean();
  };
  check_rejects([&] { return pooled_on(60); }, {"roc_auc", "StratifiedKFold"});
  check_rejects([&] { return pooled_on(30); }, {"roc_auc", "StratifiedKFold"});
  CHECK(pooled_on(5) > 0.7);
  const std::string advice = thrown_message(
      [&] { return fw::cross_validate(logistic(1), problem.X, problem.y, fw::KFold{.folds = 60}, fw::roc_auc); });
  check_mentions(advice, {"StratifiedKFold"});
  CHECK(advice.find("pooled") == std::string::npos);
}

}  // namespace metric_checks_test
