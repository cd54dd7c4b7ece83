#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <foldwise/foldwise.hpp>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace threads_test {

using namespace support;

/// The threads that have called an estimator, and how many were inside it at once.
struct Visits {
  std::mutex mutex;
  std::condition_variable arrival;
  std::set<std::thread::id> threads;
  int inside = 0;
  int most_inside = 0;
};

/// Lingers in `fit` until a second thread has come, so that calls overlap if they can.
template <bool ThreadSafe>
struct Probe {
  static constexpr bool thread_safe = ThreadSafe;

  Visits* visits = nullptr;
  std::chrono::milliseconds patience{1};
  std::thread::id only_welcome{};  ///< If set, every other thread gets an exception.

  [[nodiscard]] ConstantModel fit(const MatrixXd& /*X*/, const VectorXd& y) const {
    std::unique_lock lock(visits->mutex);
    visits->threads.insert(std::this_thread::get_id());
    visits->most_inside = std::max(visits->most_inside, ++visits->inside);
    visits->arrival.notify_all();
    visits->arrival.wait_for(lock, patience, [&] { return visits->threads.size() > 1; });
    --visits->inside;
    if (only_welcome != std::thread::id() && only_welcome != std::this_thread::get_id()) {
      throw std::domain_error("from a worker");
    }
    return {y.mean()};
  }
};

constexpr std::chrono::milliseconds long_wait{1000};

const Problem& tall_problem() {
  static const Problem problem = make_problem({.rows = 20'000, .columns = 50});
  return problem;
}

template <class Estimator>
VectorXd validate(const Estimator& estimator, const Problem& problem) {
  return fw::cross_validate(estimator, problem.X, problem.y, fw::KFold{.folds = 4}).scores();
}

template <class Compute>
void check_same_bits_for_any_thread_count(const Compute& compute) {
  MatrixXd alone;
  {
    const fw::ThreadLimit limit{1};
    alone = compute();
  }
  for (const int threads : {2, 7}) {
    CAPTURE(threads);
    const fw::detail::ThreadBudget budget{threads};
    CHECK(identical(compute(), alone));
  }
}

template <class Estimator, class Splitter>
void check_search_is_reproducible(const std::vector<Estimator>& candidates, const Problem& problem,
                                  const Splitter& splitter) {
  check_same_bits_for_any_thread_count([&] {
    const auto search = fw::grid_search(candidates, problem.X, problem.y, splitter, options_for(problem));
    VectorXd results(search.scores().size() + problem.y.size());
    results << search.scores().reshaped(), search.best_model().predict(problem.X);
    return results;
  });
}

TEST_CASE("Tall fits and searches give the same bits for any number of threads", "[threads]") {
  const Problem& problem = tall_problem();
  check_same_bits_for_any_thread_count([&]() -> VectorXd { return fit(fw::OLS{}, problem).coefficients(); });
  check_same_bits_for_any_thread_count([&]() -> VectorXd { return fw::StandardScaler{}.fit(problem.X).scale(); });
  check_search_is_reproducible(each(scaled_lasso, {1, 0.1, 0.001}), problem, fw::KFold{});
  check_search_is_reproducible(each(ridge, {1, 100}), problem, fw::LeaveOneOut{});
  check_search_is_reproducible(each_degree_and_alpha(polynomial_ridge),
                               make_problem({.rows = 10'000, .columns = 4, .weighted = true}), fw::KFold{});
}

TEST_CASE("Ill-conditioned searches give the same bits for any number of threads", "[threads][large]") {
  Problem problem = make_problem({.rows = 10'000, .columns = 40});
  problem.X.col(39) = problem.X.col(0) + 1e-7 * problem.X.col(39);
  check_search_is_reproducible(each(ridge, {0, 1}), problem, fw::KFold{});
}

TEST_CASE("Wide searches give the same bits for any number of threads", "[threads][large]") {
  const Problem problem = make_problem({.rows = 100, .columns = 4000});
  check_search_is_reproducible(each(lasso, {1, 0.3, 0.1}), problem, fw::KFold{});
  check_search_is_reproducible(each(ridge, {1, 100}), problem, fw::LeaveOneOut{});
}

TEST_CASE("A threaded search equals refits", "[threads]") {
  const fw::detail::ThreadBudget budget{3};
  check_search_equals_refits(each(scaled_ridge, {1, 1e3}), tall_problem(), fw::KFold{.folds = 3});
}

TEST_CASE("A user's estimator is called by one thread at a time", "[threads]") {
  const fw::detail::ThreadBudget budget{4};
  Visits visits;
  const VectorXd scores = validate(Probe<false>{&visits, std::chrono::milliseconds{20}}, tall_problem());
  CHECK(visits.most_inside == 1);
  CHECK(identical(scores, validate(ShrunkenMean{}, tall_problem())));
}

TEST_CASE("An estimator that declares itself thread safe is shared between threads", "[threads]") {
  const fw::detail::ThreadBudget budget{4};
  Visits visits;
  const VectorXd scores = validate(Probe<true>{&visits, long_wait}, tall_problem());
  CHECK(visits.most_inside > 1);
  CHECK(identical(scores, validate(ShrunkenMean{}, tall_problem())));
}

TEST_CASE("Small jobs, and any job under a limit of one, stay on the calling thread", "[threads]") {
  Visits visits;
  SECTION("small") { validate(Probe<true>{&visits}, four_points()); }
  SECTION("limited") {
    const fw::ThreadLimit limit{1};
    validate(Probe<true>{&visits}, tall_problem());
  }
  CHECK(visits.threads == std::set{std::this_thread::get_id()});
}

TEST_CASE("An exception from a worker thread reaches the caller", "[threads]") {
  const fw::detail::ThreadBudget budget{4};
  Visits visits;
  const Probe<true> probe{&visits, long_wait, std::this_thread::get_id()};
  CHECK(thrown_message<std::domain_error>([&] { return validate(probe, tall_problem()); }) == "from a worker");
}

TEST_CASE("A threaded pass reports the bad value's place", "[threads]") {
  const fw::detail::ThreadBudget budget{4};
  Problem problem = tall_problem();
  problem.X(19'876, 43) = not_a_number;
  check_rejects([&] { return fit(ridge(1), problem); }, {"Ridge::fit: X(19876, 43) is nan"});
}

}  // namespace threads_test
