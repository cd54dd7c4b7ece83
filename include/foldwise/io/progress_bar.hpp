#pragma once

#include <chrono>
#include <foldwise/core/progress.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <iostream>
#include <ostream>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace foldwise {

/// A bar with the time left, for `Options::progress`. It appears only once a job has taken a while, and is erased at
/// the end.
class ProgressBar {
 public:
  /// On standard error, if that is a terminal; otherwise it draws nothing.
  ProgressBar() : stream_(errors_go_to_terminal() ? &std::cerr : nullptr) {}
  explicit ProgressBar(std::ostream& stream, double quiet_seconds = 1)
      : stream_(&stream), quiet_seconds_(quiet_seconds) {}

  bool operator()(const Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (progress.total != latest_.total || progress.done < latest_.done || latest_.done == latest_.total) start_ = now;
    latest_ = progress;
    const double seconds = std::chrono::duration<double>(now - start_).count();
    if (stream_ == nullptr) return true;
    if (progress.done < progress.total && seconds >= quiet_seconds_) {
      draw(text(progress, seconds));
    } else if (drawn_ > 0) {
      draw("");
    }
    return true;
  }

  /// The line for a job that has run for `seconds`.
  [[nodiscard]] static std::string text(const Progress& progress, double seconds) {
    using namespace detail;
    constexpr Index width = 30;
    const double share = std::clamp(to_double(progress.done) / to_double(std::max<Index>(1, progress.total)), 0.0, 1.0);
    const auto marks = static_cast<Index>(width * share);
    std::string line = join({"[", std::string(to_size(marks), '#'), std::string(to_size(width - marks), '.'), "] ",
                             static_cast<Index>(100 * share), "%"});
    if (share == 0) return line;
    const auto left = static_cast<Index>(std::max(1.0, std::round(seconds * (1 - share) / share)));
    if (left < 120) return join({line, ", ", left, " s left"});
    return left < 7200 ? join({line, ", ", left / 60, " min left"}) : join({line, ", ", left / 3600, " h left"});
  }

 private:
  static bool errors_go_to_terminal() {
#if defined(_WIN32)
    return _isatty(2) != 0;
#else
    return isatty(2) != 0;
#endif
  }

  /// Leaves the cursor at the start of the line, so that whatever is printed after a cancellation overwrites the bar.
  void draw(const std::string& line) {
    *stream_ << line << std::string(drawn_ - std::min(drawn_, line.size()), ' ') << '\r' << std::flush;
    drawn_ = line.size();
  }

  std::ostream* stream_;
  double quiet_seconds_ = 1;
  std::chrono::steady_clock::time_point start_;
  Progress latest_;
  std::size_t drawn_ = 0;
};

}  // namespace foldwise
