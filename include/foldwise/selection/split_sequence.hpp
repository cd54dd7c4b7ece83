#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/index_iterator.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <functional>

namespace foldwise {

/// Splits that are made one at a time, when asked for. Any splitter's `split` may return one.
class SplitSequence {
 public:
  /// More than this could never be fitted.
  static constexpr Index most = 10'000'000;

  SplitSequence(Index count, std::function<Split(Index)> make) : count_(count), make_(std::move(make)) {}

  [[nodiscard]] std::size_t size() const { return detail::to_size(count_); }

  template <std::integral Position>
  [[nodiscard]] Split operator[](Position position) const {
    if (std::cmp_less(position, 0) || std::cmp_greater_equal(position, count_))
      detail::reject("SplitSequence", "there is no split ", position, " among ", count_);
    return make_(static_cast<Index>(position));
  }

  using Iterator = detail::IndexIterator<SplitSequence, Split>;
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, count_}; }

 private:
  Index count_;
  std::function<Split(Index)> make_;
};

}  // namespace foldwise
