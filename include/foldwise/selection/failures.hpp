#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/core/types.hpp>
#include <mutex>

namespace foldwise::detail {

/// Why a candidate has no score.
struct Failure {
  Index fold = -1;
  std::string reason;
  bool is_convergence = false;

  explicit operator bool() const { return fold >= 0; }

  [[noreturn]] void raise(std::string_view caller, std::string_view context = "") const {
    if (is_convergence) throw ConvergenceError(context.empty() ? reason : join({caller, ": ", context, reason}));
    reject(caller, context, reason);
  }
};

/// Each candidate's failure in the earliest fold, whatever the order and the threads in which they come.
class Failures {
 public:
  explicit Failures(Index candidates) : failures_(to_size(candidates)) {}

  [[nodiscard]] const std::vector<Failure>& list() const { return failures_; }

  void note(Index candidate, const Failure& failure) {
    const std::scoped_lock lock(mutex_);
    Failure& known = at(failures_, candidate);
    if (!known || failure.fold < known.fold) known = failure;
  }

 private:
  std::vector<Failure> failures_;
  std::mutex mutex_;
};

}  // namespace foldwise::detail
