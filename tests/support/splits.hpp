#pragma once

#include <algorithm>

#include "support/problems.hpp"

namespace support {

/// Whether the two lists together hold each of the first `rows` rows exactly once.
inline bool partition_rows(Rows first, const Rows& second, Index rows) {
  first.insert(first.end(), second.begin(), second.end());
  std::sort(first.begin(), first.end());
  return first == row_range(0, rows);
}

}  // namespace support
