#pragma once

#include <atomic>
#include <chrono>
#include <foldwise/core/progress.hpp>
#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

/// Counts work from any thread, and reports it on the thread that made it. Parallel loops `poll` between their tasks,
/// so that even one long fit can be cancelled.
class ProgressMeter {
 public:
  /// Borrows `report`, which may be empty.
  explicit ProgressMeter(const ProgressCallback& report) : report_(report), outer_(current()) {
    if (report_) current() = this;
  }
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter() { current() = outer_; }

  void start(Index total) {
    total_ = total;
    if (report_) report(0);
  }

  void advance(Index fits) {
    if (report_) done_.fetch_add(fits, std::memory_order_relaxed);
    poll();
  }

  void finish() {
    done_ = total_;
    if (report_) report(total_);
  }

  /// Reports for the calling thread's meter, if it has one, after a hundredth of the work or a tenth of a second.
  static void poll() {
    ProgressMeter* meter = current();
    if (meter == nullptr || meter->reported_ == meter->total_) return;
    const Index done = std::min(meter->done_.load(std::memory_order_relaxed), meter->total_ - 1);
    if (100 * (done - meter->reported_) >= meter->total_ || Clock::now() >= meter->due_) meter->report(done);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static ProgressMeter*& current() {
    thread_local ProgressMeter* meter = nullptr;
    return meter;
  }

  /// The callback is not called again from within itself, nor after it has cancelled or thrown.
  FOLDWISE_OUT_OF_LINE void report(Index done) {
    ProgressMeter* const active = std::exchange(current(), nullptr);
    if (!report_({done, total_})) throw Cancelled();
    current() = active;
    reported_ = done;
    due_ = Clock::now() + std::chrono::milliseconds(100);
  }

  const ProgressCallback& report_;
  ProgressMeter* outer_;
  std::atomic<Index> done_ = 0;
  Index total_ = 0;
  Index reported_ = 0;
  Clock::time_point due_;
};

/// What a fit gets from its caller besides the data. Our estimators take it in a member `fit_in(context, x, y)`, so
/// that it reaches a solver through any number of wrappers.
struct FitContext {
  const VectorXd* weights = nullptr;
  std::uint64_t memory_limit = default_memory_limit;
};

}  // namespace foldwise::detail
