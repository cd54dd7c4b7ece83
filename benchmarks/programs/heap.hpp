#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace benchmarks {

/// The most that the heap grows during `call`, over all threads. It is only known with glibc.
std::optional<std::int64_t> peak_heap_bytes(const std::function<void()>& call);

}  // namespace benchmarks
