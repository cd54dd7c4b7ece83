#pragma once

#include <foldwise/selection/partition.hpp>

namespace foldwise {

/// Tests each row by itself, in order.
struct LeaveOneOut {
  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    const Index rows = detail::samples_in(y);
    if (rows < 2) detail::reject("LeaveOneOut::split", "y has ", rows, " rows; leaving one out needs at least 2");
    return {detail::consecutive(rows), rows};
  }

  static constexpr bool thread_safe = true;
};

}  // namespace foldwise
