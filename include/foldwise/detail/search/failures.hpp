#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/messages.hpp>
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

/// The folds that count for no candidate, because some classifier could not be fitted on their one class.
struct LeftOutFolds {
  Indices folds;       ///< Ascending.
  std::string reason;  ///< Of the first.

  [[nodiscard]] bool contains(Index fold) const { return std::ranges::binary_search(folds, fold); }
  [[noreturn]] void raise() const { throw TooFewClasses(reason); }
};

/// A line to print below a result, or nothing.
inline std::string left_out_note(IndexSpan folds) {
  if (folds.empty()) return "";
  std::string list;
  for (const Index fold : slice(folds, 0, 10)) list += join({list.empty() ? "" : ", ", fold});
  return join({"Left out, because the training rows have only one class: fold", folds.size() > 1 ? "s " : " ", list,
               folds.size() > 10 ? join({" and ", folds.size() - 10, " more"}) : "", ".\n"});
}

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

  [[nodiscard]] const LeftOutFolds& left_out() const { return left_out_; }

  void leave_out(Index fold, const char* reason) {
    const std::scoped_lock lock(mutex_);
    if (left_out_.contains(fold)) return;
    left_out_.folds.insert(std::ranges::lower_bound(left_out_.folds, fold), fold);
    if (left_out_.folds.front() == fold) left_out_.reason = reason;
  }

 private:
  std::vector<Failure> failures_;
  LeftOutFolds left_out_;
  std::mutex mutex_;
};

}  // namespace foldwise::detail
