#include <atomic>
#include <foldwise/core/parallel.hpp>
#include <stdexcept>
#include <string>
#include <thread>

#include "support/errors.hpp"
#include "support/test.hpp"

namespace parallel_test {

using fw::Index;
namespace detail = fw::detail;

TEST_CASE("Commits come in order, whichever thread computed them", "[threads]") {
  const detail::ThreadBudget budget(5);
  detail::Indices computed(5);
  detail::Indices committed;
  detail::parallel_for_in_order(
      200, 5, [&](Index task, Index worker) { detail::at(computed, worker) = task; },
      [&](Index /*task*/, Index worker) { committed.push_back(detail::at(computed, worker)); });
  CHECK(committed == detail::consecutive(200));
}

TEST_CASE("The exception of the earliest task reaches the caller, and nothing waits for its commit", "[threads]") {
  const detail::ThreadBudget budget(4);
  const auto fail_from_7 = [](Index task, Index /*worker*/) {
    if (task >= 7) throw std::runtime_error(std::to_string(task));
  };
  const auto run = [&] { detail::parallel_for_in_order(100, 4, fail_from_7, [](Index, Index) {}); };
  CHECK(support::thrown_message<std::runtime_error>(run) == "7");
}

TEST_CASE("Workers divide the caller's budget among their nested loops", "[threads]") {
  const detail::ThreadBudget budget(32);
  std::atomic<Index> arrived = 0;
  std::atomic<Index> shares = 0;
  detail::parallel_for(5, 5, [&](Index /*task*/, Index /*worker*/) {
    shares += detail::ThreadBudget::current();
    for (++arrived; arrived < 5;) std::this_thread::yield();  // so that each worker takes one task
  });
  CHECK(shares == 32);
  CHECK(detail::ThreadBudget::current() == 32);
}

TEST_CASE("A limit only lowers the budget, and ends with its scope") {
  const detail::ThreadBudget budget(4);
  {
    const fw::ThreadLimit outer{2};
    const fw::ThreadLimit inner{3};
    CHECK(detail::threads_for(100, 1e9) == 2);
  }
  CHECK(detail::threads_for(100, 1e9) == 4);
  CHECK(detail::threads_for(100, 1e3) == 1);
  support::check_rejects([] { const fw::ThreadLimit none{0}; }, {"ThreadLimit: threads is 0"});
}

TEST_CASE("The process's limit holds for every thread, and can be raised again", "[threads]") {
  const Index cores = fw::max_threads();
  const detail::ThreadBudget budget(4);
  fw::set_max_threads(1);
  Index elsewhere = 0;
  std::thread([&] { elsewhere = detail::threads_for(100, 1e9); }).join();
  CHECK(elsewhere == 1);
  CHECK(fw::max_threads() == 1);
  fw::set_max_threads(3);
  CHECK(detail::threads_for(100, 1e9) == 3);
  {
    const fw::ThreadLimit lower{2};
    CHECK(detail::threads_for(100, 1e9) == 2);
  }
  fw::set_max_threads(std::numeric_limits<Index>::max());
  support::check_rejects([] { fw::set_max_threads(0); }, {"set_max_threads: threads is 0"});
  CHECK(fw::max_threads() == cores);
}

}  // namespace parallel_test
