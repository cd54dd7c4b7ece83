#pragma once

#include <foldwise/selection/k_fold.hpp>
#include <optional>

namespace foldwise {

/// What else there is to say about a chunk of rows.
struct Chunk {
  /// One per row; empty for none.
  Numbers weights = {};
  /// Any whole numbers, such as days: one per row, or one for all. By default they follow from the rows' numbers.
  std::vector<Index> folds = {};
  /// The number of the first row. By default, that after the previous chunk's last.
  std::optional<Index> first_row = {};
};

}  // namespace foldwise
