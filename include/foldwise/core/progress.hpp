#pragma once

#include <foldwise/core/types.hpp>
#include <functional>
#include <stdexcept>

namespace foldwise {

/// How far a search has come, in fits of one candidate on one fold.
struct Progress {
  Index done = 0;
  Index total = 0;
};

/// Returns false to cancel.
using ProgressCallback = std::function<bool(const Progress&)>;

/// The progress callback returned false.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("foldwise: cancelled by the progress callback") {}
};

}  // namespace foldwise
