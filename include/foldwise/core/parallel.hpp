#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/parallel_for.hpp>

namespace foldwise {

/// From now on, each call from any thread uses at most `threads` threads. A later call may raise the limit again, but
/// the process's cores are never exceeded. Results do not depend on the number.
inline void set_max_threads(Index threads) {
  detail::check_at_least("set_max_threads", "threads", threads, 1);
  detail::ThreadBudget::limit_process(threads);
}

/// The most threads that a call uses: the process's cores within its quota, or fewer after `set_max_threads`. A
/// `ThreadLimit` lowers the number further, and is not counted here.
[[nodiscard]] inline Index max_threads() { return detail::ThreadBudget::of_process(); }

/// While it lives, calls made by this thread use at most `threads` threads. Results do not depend on the number.
class [[nodiscard]] ThreadLimit {
 public:
  explicit ThreadLimit(Index threads) : budget_(std::min(checked(threads), detail::ThreadBudget::current())) {}

 private:
  static Index checked(Index threads) {
    detail::check_at_least("ThreadLimit", "threads", threads, 1);
    return threads;
  }

  detail::ThreadBudget budget_;
};

}  // namespace foldwise
