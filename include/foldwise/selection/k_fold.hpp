#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/core/random.hpp>
#include <foldwise/selection/partition.hpp>

namespace foldwise {

/// Tests each row once, in folds whose sizes differ by at most 1. Unshuffled, the folds are consecutive rows.
struct KFold {
  Index folds = 5;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    const Index rows = detail::samples_in(y);
    if (folds < 2) detail::reject("KFold::split", "folds is ", folds, "; it must be at least 2");
    if (folds > rows) detail::reject("KFold::split", "folds is ", folds, " but there are only ", rows, " rows");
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
