#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/core/random.hpp>
#include <foldwise/selection/partition.hpp>

namespace foldwise {

namespace detail {

inline void check_folds(std::string_view caller, Index folds, Index rows) {
  if (folds < 2) reject(caller, "folds is ", folds, "; it must be at least 2");
  if (folds > rows) reject(caller, "folds is ", folds, " but there are only ", rows, " rows");
}

}  // namespace detail

/// Tests each row once, in folds whose sizes differ by at most 1. Unshuffled, the folds are consecutive rows.
struct KFold {
  Index folds = 5;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    const Index rows = detail::samples_in(y);
    detail::check_folds("KFold::split", folds, rows);
    detail::Indices fold_of_row;
    fold_of_row.reserve(detail::to_size(rows));
    for (Index fold = 0; fold < folds; ++fold) {
      fold_of_row.insert(fold_of_row.end(), detail::to_size(rows / folds + (fold < rows % folds ? 1 : 0)), fold);
    }
    if (shuffle) detail::Random(seed).shuffle(fold_of_row);
    return {std::move(fold_of_row), folds};
  }
};

}  // namespace foldwise
