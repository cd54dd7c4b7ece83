#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/fitting/transform.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY MatrixXd transformed_features(const Dataset& data, Callback<void(Index, double*, Index)> adjust) {
  const Index p = data.features();
  check_memory(data.caller, join({"the ", p, " columns"}), bytes_of(data.rows(), p), data.memory_limit);
  if (!data.shows_all_inputs()) data.x->check(data.caller);
  MatrixXd result = allocate(data.rows(), p);
  // Threads take whole columns, so that they do not compete to fault in the same pages, unless the input goes by rows.
  const bool by_rows = data.x->is_row_major() || data.feature_map != nullptr;
  const Index height = by_rows ? 256 : 8192;
  const Index width = by_rows ? 1024 : std::max<Index>(1, 262144 / (data.rows() + 1));
  const Index bands = by_rows || width == 1 ? divide_up(data.rows(), 64 * height) : 1;
  const Index tasks = bands * divide_up(p, width);
  parallel_for(tasks, threads_for(tasks, to_double(result.size())), [&](Index task, Index /*worker*/) {
    const Indices columns = consecutive(std::min(width, p - task / bands * width), task / bands * width);
    const Index last = data.rows() * (task % bands + 1) / bands;
    for (Index first = data.rows() * (task % bands) / bands; first < last; first += height) {
      const View block =
          view(result).block(first, columns.front(), std::min(height, last - first), std::ssize(columns));
      data.read(consecutive(block.rows, first), columns, block);
      for (Index j = 0; j < block.cols; ++j) {
        adjust(at(columns, j), block.column(j), block.rows);
        if (all_finite(block.column(j), block.rows)) continue;
        data.x->check(data.caller);
        reject(data.caller, "X is so large that column ", at(columns, j), " of the result overflows");
      }
    }
  });
  return result;
}

}  // namespace foldwise::detail
