// Eigen allocates with malloc, so replacing operator new would miss it. This file wraps glibc's allocator itself.

#include "heap.hpp"

#ifdef __GLIBC__

#include <malloc.h>

#include <atomic>
#include <cerrno>

namespace {

std::atomic<bool> counting{false};
std::atomic<std::int64_t> growth{0};
std::atomic<std::int64_t> peak{0};

std::int64_t counted_size(void* block) {
  return counting.load(std::memory_order_relaxed) ? static_cast<std::int64_t>(malloc_usable_size(block)) : 0;
}

void grow(std::int64_t bytes) {
  if (bytes == 0) {
    return;
  }
  const std::int64_t now = growth += bytes;
  std::int64_t highest = peak;
  while (now > highest && !peak.compare_exchange_weak(highest, now)) {
  }
}

void* counted(void* block) {
  grow(counted_size(block));
  return block;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names are glibc's.
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);

void* malloc(std::size_t size) noexcept { return counted(__libc_malloc(size)); }

void* calloc(std::size_t count, std::size_t size) noexcept { return counted(__libc_calloc(count, size)); }

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return counted(__libc_memalign(alignment, size));
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  *block = aligned_alloc(alignment, size);
  return *block == nullptr ? ENOMEM : 0;
}

void* realloc(void* block, std::size_t size) noexcept {
  grow(-counted_size(block));
  return counted(__libc_realloc(block, size));
}

void free(void* block) noexcept {
  grow(-counted_size(block));
  __libc_free(block);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

std::optional<std::int64_t> benchmarks::peak_heap_bytes(const std::function<void()>& call) {
  growth = 0;
  peak = 0;
  counting = true;
  call();
  counting = false;
  return peak.load();
}

#else

std::optional<std::int64_t> benchmarks::peak_heap_bytes(const std::function<void()>& call) {
  call();
  return std::nullopt;
}

#endif
