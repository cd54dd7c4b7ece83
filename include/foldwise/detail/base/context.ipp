#include <chrono>
#include <foldwise/detail/base/context.hpp>
#include <thread>

namespace foldwise::detail {

FOLDWISE_ENTRY void ProgressMeter::start(Index total) {
  total_ = total;
  done_ = 0;
  if (report_) report(0);
}

FOLDWISE_ENTRY void ProgressMeter::advance(Index fits) {
  if (report_) done_.fetch_add(fits, std::memory_order_relaxed);
  poll();
}

FOLDWISE_ENTRY void ProgressMeter::poll() {
  if (outer_ != nullptr) outer_->poll();
  if (!report_ || number_of_this_thread() != owner_ || reported_ == total_) return;
  const Index done = std::min(done_.load(std::memory_order_relaxed), total_ - 1);
  if (100 * (done - reported_) >= total_ || steady_seconds() >= due_) report(done);
}

FOLDWISE_ENTRY std::size_t ProgressMeter::number_of_this_thread() {
  return std::hash<std::thread::id>()(std::this_thread::get_id());
}

FOLDWISE_ENTRY double ProgressMeter::steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

FOLDWISE_ENTRY void ProgressMeter::report(Index done) {
  reported_ = total_;  // If the callback cancels or throws, this keeps it from being called again.
  if (!report_({done, total_})) throw Cancelled();
  reported_ = done;
  due_ = steady_seconds() + 0.1;
}

}  // namespace foldwise::detail
