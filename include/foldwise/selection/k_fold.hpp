#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/search/dealing.hpp>

namespace foldwise {

/// Tests each row once, in folds whose sizes differ by at most 1. Unshuffled, the folds are consecutive rows.
struct KFold {
  Index folds = 5;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    const Index rows = detail::samples_in(y);
    detail::check_folds("KFold::split", folds, rows);
    return detail::deal_folds(rows, folds, shuffle, seed);
  }

  static constexpr bool thread_safe = true;
};

/// `KFold` for data whose size is not known in advance: a row's fold follows from its number and the seed alone. Each
/// run of `folds` rows is dealt to all the folds, starting at a random one.
struct StreamedKFold {
  Index folds = 5;
  std::uint64_t seed = 0;

  [[nodiscard]] Index fold_of(Index row) const {
    return (row % folds + detail::Random(detail::Random::stream(seed, row / folds)).below(folds)) % folds;
  }

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    detail::Indices fold_of_row = detail::consecutive(detail::samples_in(y));
    detail::check_folds("StreamedKFold::split", folds, std::ssize(fold_of_row));
    for (Index& row : fold_of_row) row = fold_of(row);
    return {std::move(fold_of_row), folds};
  }
};

/// The splitter of a `Tuned` that names none. It is `KFold`, unless the cross-validation around it splits by group or
/// by time: then it is `GroupKFold` or `TimeSeriesSplit`, with fewer folds if the rows allow no more.
struct InheritedFolds {
  Index folds = 5;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    return KFold{folds, shuffle, seed}.split(y);
  }
};

}  // namespace foldwise
