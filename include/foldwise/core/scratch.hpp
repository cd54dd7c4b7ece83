#pragma once

#include <foldwise/core/view.hpp>
#include <memory>

namespace foldwise::detail {

/// Reusable space for one block, whose columns start on cache lines.
class Scratch {
 public:
  /// Invalidates the previous block. The contents are unspecified.
  FOLDWISE_OUT_OF_LINE View block(Index rows, Index cols) {
    constexpr Index line = 8;
    // An odd number of lines per column spreads the columns over all the sets of the cache.
    const Index step = line * (divide_up(rows, line) | 1);
    if (storage_.size() < step * cols + line) storage_.resize(step * cols + line);
    void* start = storage_.data();
    std::size_t bytes = to_size(storage_.size()) * sizeof(double);
    return {static_cast<double*>(std::align(line * sizeof(double), 0, start, bytes)), rows, cols, 1, step};
  }

  FOLDWISE_OUT_OF_LINE View zero_block(Index rows, Index cols) {
    const View result = block(rows, cols);
    std::fill_n(result.data, result.col_step * cols, 0.0);
    return result;
  }

 private:
  VectorXd storage_;
};

}  // namespace foldwise::detail
