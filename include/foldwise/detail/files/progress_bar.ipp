#include <chrono>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <foldwise/io/progress_bar.hpp>
#include <iostream>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace foldwise {

#if defined(_WIN32)
FOLDWISE_ENTRY ProgressBar::ProgressBar() : stream_(_isatty(2) != 0 ? &std::cerr : nullptr) {}
#else
FOLDWISE_ENTRY ProgressBar::ProgressBar() : stream_(isatty(2) != 0 ? &std::cerr : nullptr) {}
#endif

FOLDWISE_ENTRY bool ProgressBar::operator()(const Progress& progress) {
  const double now = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  const bool is_new_job =
      progress.total != latest_.total || progress.done < latest_.done || latest_.done == latest_.total;
  if (is_new_job) start_seconds_ = now;
  latest_ = progress;
  const bool is_shown = progress.done < progress.total && now - start_seconds_ >= quiet_seconds_;
  if (stream_ == nullptr || (!is_shown && drawn_ == 0)) return true;
  const std::string line = is_shown ? text(progress, now - start_seconds_) : "";
  // The cursor returns to the start of the line, so that whatever is printed after a cancellation overwrites the bar.
  *stream_ << line << std::string(drawn_ - std::min(drawn_, line.size()), ' ') << '\r' << std::flush;
  drawn_ = line.size();
  return true;
}

FOLDWISE_ENTRY std::string ProgressBar::text(const Progress& progress, double seconds) {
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

}  // namespace foldwise
