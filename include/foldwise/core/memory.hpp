#pragma once

#include <cstddef>
#include <cstdint>
#include <foldwise/core/errors.hpp>
#include <foldwise/core/view.hpp>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace foldwise {

/// The working memory, in bytes, that a call may plan for unless `Options::memory_limit` says otherwise: 16 GiB.
inline constexpr std::uint64_t default_memory_limit = std::uint64_t{16} << 30U;

namespace detail {

constexpr double bytes_of(Index rows, Index cols) { return to_double(rows) * to_double(cols) * sizeof(double); }

inline void check_memory(std::string_view caller, std::string_view purpose, double bytes, std::uint64_t limit) {
  if (bytes > static_cast<double>(limit)) {
    reject(caller, purpose, " would take ", bytes, " bytes, which is past the memory_limit of ", limit, " bytes");
  }
}

/// An uninitialised matrix. A large one asks for huge pages, because faulting it in by ordinary pages can take
/// longer than computing its contents.
inline MatrixXd allocate(Index rows, Index cols) {
  MatrixXd matrix(rows, cols);
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  void* start = matrix.data();
  std::size_t bytes = to_size(matrix.size()) * sizeof(double);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
  return matrix;
}

/// Reusable space for one block, whose columns start on cache lines.
class Scratch {
 public:
  /// Invalidates the previous block. The contents are unspecified.
  View block(Index rows, Index cols) {
    constexpr Index line = 8;
    // An odd number of lines per column spreads the columns over all the sets of the cache.
    const Index step = line * (divide_up(rows, line) | 1);
    if (storage_.size() < step * cols + line) storage_.resize(step * cols + line);
    void* start = storage_.data();
    std::size_t bytes = to_size(storage_.size()) * sizeof(double);
    return {static_cast<double*>(std::align(line * sizeof(double), 0, start, bytes)), rows, cols, 1, step};
  }

  View zero_block(Index rows, Index cols) {
    const View result = block(rows, cols);
    std::fill_n(result.data, result.col_step * cols, 0.0);
    return result;
  }

 private:
  VectorXd storage_;
};

}  // namespace detail
}  // namespace foldwise
