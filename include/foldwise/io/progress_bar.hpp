#pragma once

#include <foldwise/core/progress.hpp>
#include <iosfwd>
#include <ostream>
#include <string>

namespace foldwise {

/// A bar with the time left, for `Options::progress`. It appears only once a job has taken a while, and is erased at
/// the end.
class ProgressBar {
 public:
  /// Draws on standard error if that is a terminal, and otherwise draws nothing.
  ProgressBar();
  explicit ProgressBar(std::ostream& stream, double quiet_seconds = 1)
      : stream_(&stream), quiet_seconds_(quiet_seconds) {}

  bool operator()(const Progress& progress);

  /// The line for a job that has run for `seconds`.
  [[nodiscard]] static std::string text(const Progress& progress, double seconds);

 private:
  std::ostream* stream_ = nullptr;
  double quiet_seconds_ = 1;
  double start_seconds_ = 0;
  Progress latest_;
  std::size_t drawn_ = 0;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/files/progress_bar.ipp>
#endif
