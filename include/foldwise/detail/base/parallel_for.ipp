#include <atomic>
#include <condition_variable>
#include <exception>
#include <foldwise/detail/base/cores.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <mutex>
#include <system_error>

namespace foldwise::detail {

inline std::atomic<Index> process_thread_limit = std::numeric_limits<Index>::max();
inline thread_local Index assigned_threads = 0;  ///< It is 0 outside any `ThreadBudget`.

FOLDWISE_ENTRY ThreadBudget::ThreadBudget(Index threads) : previous_(std::exchange(assigned_threads, threads)) {}

FOLDWISE_ENTRY ThreadBudget::~ThreadBudget() { assigned_threads = previous_; }

FOLDWISE_ENTRY Index ThreadBudget::current() {
  return std::min(process_thread_limit.load(), assigned_threads > 0 ? assigned_threads : Cores().count());
}

FOLDWISE_ENTRY Index ThreadBudget::of_process() { return std::min(process_thread_limit.load(), Cores().count()); }

FOLDWISE_ENTRY void ThreadBudget::limit_process(Index threads) { process_thread_limit = threads; }

FOLDWISE_ENTRY Index threads_for(Index tasks, double nanoseconds) {
  constexpr double least_per_thread = 150e3;
  const auto worthwhile = static_cast<Index>(std::min(to_double(tasks), nanoseconds / least_per_thread));
  return worthwhile < 2 ? 1 : std::min(worthwhile, ThreadBudget::current());
}

FOLDWISE_ENTRY void parallel_for(Index tasks, Index threads, Callback<void(Index, Index)> body) {
  if (threads <= 1) {
    for (Index task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  const Index budget = ThreadBudget::current();
  std::atomic<Index> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  Index failed_task = tasks;
  const auto work = [&](Index worker) {
    const ThreadBudget share(std::max<Index>(1, (budget + worker) / threads));
    for (Index task = next++; task < tasks; task = next++) {
      try {
        body(task, worker);
      } catch (...) {
        next = tasks;
        const std::scoped_lock lock(failure_mutex);
        if (task < failed_task) {
          failed_task = task;
          failure = std::current_exception();
        }
      }
    }
  };
  std::vector<std::thread> workers;
  workers.reserve(to_size(threads));
  // A new thread inherits the cores of this one. It gets the process's from here, because on a single core it would
  // have to wait for this thread before it could ask for them itself.
  std::mutex starting;
  const auto run_worker = [&](Index worker) {
    work(worker);
    const std::scoped_lock wait_for_affinity(starting);
  };
  try {
    const Cores cores;
    const std::scoped_lock lock(starting);
    for (Index worker = 1; worker < threads; ++worker) cores.share_with(workers.emplace_back(run_worker, worker));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start do all the work
  }
  work(0);
  for (std::thread& worker : workers) worker.join();
  if (failure) std::rethrow_exception(failure);
}

FOLDWISE_ENTRY void parallel_for_in_order(Index tasks, Index threads, Callback<void(Index, Index)> compute,
                                          Callback<void(Index, Index)> commit) {
  std::mutex mutex;
  std::condition_variable turn_changed;
  Index turn = 0;
  parallel_for(tasks, threads, [&](Index task, Index worker) {
    std::exception_ptr failure;
    try {
      compute(task, worker);
    } catch (...) {
      failure = std::current_exception();
    }
    std::unique_lock lock(mutex);
    turn_changed.wait(lock, [&] { return turn == task; });
    ++turn;
    turn_changed.notify_all();
    if (failure) std::rethrow_exception(failure);
    commit(task, worker);
  });
}

}  // namespace foldwise::detail
