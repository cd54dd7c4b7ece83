#include <chrono>
#include <foldwise/foldwise.hpp>
#include <thread>

#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace progress_test {

using namespace support;

TEST_CASE("Progress rises from nothing to all, on the calling thread, by every method", "[threads]") {
  const Problem problem = make_problem({.rows = 3000, .columns = 60});
  const auto check = [&](const auto& candidates, const auto& splitter, Index total) {
    std::vector<Index> done;
    bool is_sound = true;
    const auto note = [&, caller = std::this_thread::get_id()](const fw::Progress& progress) {
      is_sound = is_sound && progress.total == total && std::this_thread::get_id() == caller;
      done.push_back(progress.done);
      return true;
    };
    static_cast<void>(fw::grid_search(candidates, problem.X, problem.y, splitter, {.progress = note}));
    CHECK(is_sound);
    CHECK(std::is_sorted(done.begin(), done.end()));
    CHECK(done.front() == 0);
    CHECK(std::count(done.begin(), done.end(), total) == 1);
    return done.size();
  };
  check(std::vector{ridge(1), ridge(2)}, fw::KFold{.folds = 20}, 40);
  check(std::vector{ridge(1), ridge(2)}, fw::LeaveOneOut{}, 6000);
  CHECK(check(std::vector<ShrunkenMean>(2), fw::KFold{}, 10) >= 11);
}

TEST_CASE("Returning false cancels a search, and leaves no trace", "[threads]") {
  const Problem problem = make_problem({.rows = 3000, .columns = 60});
  int calls = 0;
  const auto search = [&](const fw::Options& options) {
    return fw::grid_search(std::vector{lasso(0.1)}, problem.X, problem.y, fw::KFold{.folds = 40}, options);
  };
  CHECK_THROWS_AS(search({.progress = [&](const fw::Progress& /*progress*/) { return ++calls < 2; }}), fw::Cancelled);
  CHECK_NOTHROW(search({}));
  CHECK(calls == 2);
}

TEST_CASE("A search inside another can be cancelled before it ends") {
  const Problem problem = make_problem({.rows = 300, .columns = 20});
  std::vector<Index> done;
  const auto note = [&](const fw::Progress& progress) {
    done.push_back(progress.done);
    return done.size() < 2;
  };
  // This outlasts the interval between reports, so the inner search's first poll reports, before any outer fit is done.
  const auto slow_start = [&](const MatrixXd& /*X*/, const VectorXd& /*y*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(110));
    return std::vector{lasso(0.1), lasso(0.01)};
  };
  CHECK_THROWS_AS(fw::cross_validate(fw::Tuned{slow_start}, problem.X, problem.y, fw::KFold{}, {.progress = note}),
                  fw::Cancelled);
  CHECK(done == std::vector<Index>{0, 0});
}

}  // namespace progress_test
