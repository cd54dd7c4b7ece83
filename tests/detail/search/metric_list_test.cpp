#include <foldwise/detail/search/metric_list.hpp>

#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace metric_list_test {

using namespace support;

TEST_CASE("Several metrics give the scores of separate searches, and the first chooses") {
  const Problem problem = make_problem({.weighted = true});
  const std::vector candidates{ridge(0.1), ridge(300), ridge(10)};
  const auto check = [&](const auto& splitter) {
    const auto search = [&](const auto& metric) {
      return fw::grid_search(candidates, problem.X, problem.y, splitter, metric, options_for(problem));
    };
    const auto all = search(std::tuple{fw::mean_squared_error, fw::mean_absolute_error, fw::pooled(fw::r2_score)});
    CHECK(identical(all.scores(), search(fw::mean_squared_error).scores()));
    CHECK(identical(all.by_metric(1).scores(), search(fw::mean_absolute_error).scores()));
    CHECK(identical(all.by_metric(2).scores(), search(fw::pooled(fw::r2_score)).scores()));
    CHECK(all.by_metric(2).best_index() == all.best_index());
  };
  check(fw::KFold{});
  check(fw::LeaveOneOut{});
}

TEST_CASE("A user's metric is called from one thread at a time, however often it is listed", "[threads]") {
  const Problem problem = make_problem({.rows = 3000, .columns = 60});
  std::atomic<int> inside = 0;
  std::atomic<bool> overlapped = false;
  const auto metric = [&](const VectorXd& y, const VectorXd& predictions) {
    if (++inside > 1) overlapped = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --inside;
    return (y - predictions).norm();
  };
  static_cast<void>(
      fw::cross_validate(ridge(1), problem.X, problem.y, fw::KFold{.folds = 30}, std::tuple{metric, metric}));
  CHECK(!overlapped);
}

struct CountedClassifier {
  int* fits;
  [[nodiscard]] fw::LogisticModel fit(const MatrixXd& X, const VectorXd& y) const {
    ++*fits;
    return fw::LogisticRegression{}.fit(X, y);
  }
};

TEST_CASE("Metrics of labels and of probabilities share one set of fits") {
  Problem problem = make_problem({.noise = 2});
  problem.y = (problem.y.array() > 3).cast<double>();
  int fits = 0;
  const std::tuple metrics{fw::accuracy, fw::log_loss};
  const auto [accuracy, loss] =
      fw::cross_validate(CountedClassifier{&fits}, problem.X, problem.y, fw::KFold{}, metrics);
  CHECK(fits == 5);
  const fw::LogisticRegression logistic;
  CHECK(identical(accuracy.scores(),
                  fw::cross_validate(logistic, problem.X, problem.y, fw::KFold{}, fw::accuracy).scores()));
  CHECK(relative_error(loss.scores(),
                       fw::cross_validate(logistic, problem.X, problem.y, fw::KFold{}, metrics)[1].scores()) < 1e-6);
}

}  // namespace metric_list_test
