#pragma once

#include <cstddef>
#include <cstdint>
#include <foldwise/core/errors.hpp>
#include <foldwise/core/types.hpp>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace foldwise {

/// The working memory, in bytes, that a call may plan for unless `Options::memory_limit` says otherwise: 16 GiB.
inline constexpr std::uint64_t default_memory_limit = std::uint64_t{16} << 30U;

namespace detail {

constexpr double bytes_of(Index rows, Index cols) { return to_double(rows) * to_double(cols) * sizeof(double); }

FOLDWISE_OUT_OF_LINE inline void check_memory(std::string_view caller, std::string_view purpose, double bytes,
                                              std::uint64_t limit) {
  if (bytes > static_cast<double>(limit)) {
    reject(caller, purpose, " would take ", bytes, " bytes, which is past the memory_limit of ", limit, " bytes");
  }
}

/// An uninitialised matrix. A large one asks for huge pages, because faulting it in by ordinary pages can take
/// longer than computing its contents.
FOLDWISE_OUT_OF_LINE inline MatrixXd allocate(Index rows, Index cols) {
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

}  // namespace detail
}  // namespace foldwise
