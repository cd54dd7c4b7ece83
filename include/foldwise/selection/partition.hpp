#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/index_iterator.hpp>
#include <foldwise/detail/base/messages.hpp>

namespace foldwise {

/// The splits in which each fold in turn is tested and all other rows train. It holds only each row's fold, and makes
/// a `Split` when asked; searches read the folds directly. Any splitter's `split` may return one.
class Partition {
 public:
  /// The fold of a row that only ever trains.
  static constexpr Index untested = -1;

  /// Each of `fold_of_row` is in [0, folds), or `untested`.
  Partition(std::vector<Index> fold_of_row, Index folds) : fold_of_row_(std::move(fold_of_row)), folds_(folds) {}

  [[nodiscard]] std::size_t size() const { return detail::to_size(folds_); }
  [[nodiscard]] const std::vector<Index>& fold_of_row() const& { return fold_of_row_; }
  [[nodiscard]] std::vector<Index> fold_of_row() const&& { return fold_of_row_; }

  /// Both lists ascend.
  template <std::integral Fold>
  [[nodiscard]] Split operator[](Fold fold) const {
    if (std::cmp_less(fold, 0) || std::cmp_greater_equal(fold, folds_))
      detail::reject("Partition", "there is no fold ", fold, " among ", folds_);
    Split split;
    for (Index row = 0; row < std::ssize(fold_of_row_); ++row) {
      (std::cmp_equal(detail::at(fold_of_row_, row), fold) ? split.test : split.train).push_back(row);
    }
    return split;
  }

  using Iterator = detail::IndexIterator<Partition, Split>;
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, folds_}; }

 private:
  std::vector<Index> fold_of_row_;
  Index folds_;
};

namespace detail {

template <DenseData Y>
Index samples_in(const Y& y) {
  return VectorData<Y> ? y.size() : y.rows();
}

}  // namespace detail
}  // namespace foldwise
