#pragma once

#include <condition_variable>
#include <exception>
#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/base/context.hpp>
#include <foldwise/detail/base/cores.hpp>
#include <mutex>
#include <system_error>

namespace foldwise::detail {

/// The value of `set_max_threads`.
inline std::atomic<Index> process_thread_limit = std::numeric_limits<Index>::max();

/// Sets, for its lifetime, how many threads the calling thread may keep busy, itself included.
class ThreadBudget {
 public:
  explicit ThreadBudget(Index threads) : previous_(std::exchange(assigned(), threads)) {}
  ThreadBudget(const ThreadBudget&) = delete;
  ThreadBudget& operator=(const ThreadBudget&) = delete;
  ~ThreadBudget() { assigned() = previous_; }

  static Index current() {
    return std::min(process_thread_limit.load(), assigned() > 0 ? assigned() : Cores().count());
  }

 private:
  static Index& assigned() {
    thread_local Index threads = 0;
    return threads;
  }

  Index previous_;
};

/// The number of threads worth using for `tasks` tasks that together take about `nanoseconds` on one.
FOLDWISE_OUT_OF_LINE inline Index threads_for(Index tasks, double nanoseconds) {
  constexpr double least_per_thread = 150e3;
  const auto worthwhile = static_cast<Index>(std::min(to_double(tasks), nanoseconds / least_per_thread));
  return worthwhile < 2 ? 1 : std::min(worthwhile, ThreadBudget::current());
}

/// Runs `body(task, worker)` for each task in [0, tasks), starting them in order; `worker` is in [0, threads).
/// The workers share the caller's budget, so nested loops never oversubscribe. If tasks throw, the exception of the
/// earliest one reaches the caller, as it would from a serial loop.
FOLDWISE_OUT_OF_LINE inline void parallel_for(Index tasks, Index threads, Callback<void(Index, Index)> body) {
  if (threads <= 1) {
    for (Index task = 0; task < tasks; ++task) {
      body(task, 0);
      ProgressMeter::poll();
    }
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
        ProgressMeter::poll();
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
    const std::scoped_lock outlive_share_with(starting);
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

/// A `parallel_for` in which each task's `commit` follows its `compute` and the previous task's `commit`. Sums
/// made by `commit` therefore have the same bits for any number of threads.
FOLDWISE_OUT_OF_LINE inline void parallel_for_in_order(Index tasks, Index threads, Callback<void(Index, Index)> compute,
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
