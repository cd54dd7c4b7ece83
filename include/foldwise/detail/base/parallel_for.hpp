#pragma once

#include <foldwise/core/types.hpp>
#include <foldwise/detail/base/callback.hpp>

namespace foldwise::detail {

/// Sets, for its lifetime, how many threads the calling thread may keep busy, itself included.
class ThreadBudget {
 public:
  explicit ThreadBudget(Index threads);
  ThreadBudget(const ThreadBudget&) = delete;
  ThreadBudget& operator=(const ThreadBudget&) = delete;
  ~ThreadBudget();
  static Index current();

  /// The budget of a thread that has been given none.
  static Index of_process();
  static void limit_process(Index threads);

 private:
  Index previous_;
};

/// The number of threads worth using for `tasks` tasks that together take about `nanoseconds` on one.
Index threads_for(Index tasks, double nanoseconds);

/// Runs `body(task, worker)` for each task in [0, tasks), starting them in order; `worker` is in [0, threads).
/// The workers share the caller's budget, so nested loops never oversubscribe. If tasks throw, the exception of the
/// earliest one reaches the caller, as it would from a serial loop.
void parallel_for(Index tasks, Index threads, Callback<void(Index, Index)> body);

/// A `parallel_for` in which each task's `commit` follows its `compute` and the previous task's `commit`. Sums
/// made by `commit` therefore have the same bits for any number of threads.
void parallel_for_in_order(Index tasks, Index threads, Callback<void(Index, Index)> compute,
                           Callback<void(Index, Index)> commit);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/parallel_for.ipp>
#endif
