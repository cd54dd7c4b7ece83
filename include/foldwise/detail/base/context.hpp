#pragma once

#include <atomic>
#include <foldwise/core/progress.hpp>
#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

inline const ProgressCallback no_progress;

/// Counts a search's fits from any thread, and reports them to the caller on the thread that made the meter. Long loops
/// `poll` it, so that even one long fit can be cancelled.
class ProgressMeter {
 public:
  /// Borrows both. A search that runs inside another has an empty `report`, and polls the `outer` meter instead.
  explicit ProgressMeter(const ProgressCallback& report, ProgressMeter* outer = nullptr)
      : report_(report), outer_(outer) {}

  void start(Index total);
  void advance(Index fits);

  void finish() {
    if (report_) report(total_);
  }

  /// Reports if a hundredth of the work or a tenth of a second has passed. Throws `Cancelled` if the caller says so.
  void poll();

 private:
  static std::size_t number_of_this_thread();
  static double steady_seconds();
  void report(Index done);

  const ProgressCallback& report_;
  ProgressMeter* outer_;
  std::size_t owner_ = number_of_this_thread();
  std::atomic<Index> done_ = 0;
  Index total_ = 0;
  Index reported_ = 0;
  double due_ = 0;
};

/// What a fit gets from its caller besides the data. Our estimators take it in a member `fit_in(context, x, y)`, so
/// that it reaches a solver through any number of wrappers.
struct FitContext {
  const VectorXd* weights = nullptr;  ///< Null if there are none.
  std::uint64_t memory_limit = default_memory_limit;
  ProgressMeter* meter = nullptr;  ///< The meter of the search which asked for the fit, if any.
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/context.ipp>
#endif
