#pragma once

#include <foldwise/detail/data/summary.hpp>

namespace foldwise::detail {

/// Summaries in a row, with those of their pairs, fours and so on: a run of any length takes a few merges.
template <class Scatter>
class MergeTree {
 public:
  /// There is at least one.
  explicit MergeTree(std::vector<Summary<Scatter>> leaves) {
    levels_.push_back(std::move(leaves));
    while (levels_.back().size() > 1) {
      std::vector<Summary<Scatter>> pairs;
      for (std::size_t i = 0; i + 1 < levels_.back().size(); i += 2)
        pairs.emplace_back(levels_.back()[i]).merge(levels_.back()[i + 1]);
      levels_.push_back(std::move(pairs));
    }
  }

  /// Of the leaves at these positions.
  [[nodiscard]] Summary<Scatter> merged(IndexSpan positions) const {
    Summary<Scatter> total(levels_.front().front().columns());
    for (Index first = 0, last = 0; first < std::ssize(positions); first = last) {
      while (last < std::ssize(positions) && at(positions, last) - at(positions, first) == last - first) ++last;
      add_run(at(positions, first), at(positions, last - 1) + 1, total);
    }
    return total;
  }

 private:
  void add_run(Index first, Index end, Summary<Scatter>& total) const {
    for (auto level = levels_.begin(); first < end; ++level, first /= 2, end /= 2) {
      if (first % 2 == 1) total.merge(at(*level, first++));
      if (end % 2 == 1) total.merge(at(*level, --end));
    }
  }

  std::vector<std::vector<Summary<Scatter>>> levels_;
};

}  // namespace foldwise::detail
