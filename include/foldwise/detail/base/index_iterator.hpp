#pragma once

#include <foldwise/core/types.hpp>
#include <iterator>

namespace foldwise::detail {

/// Walks a range that makes each of its elements on demand, by `range[i]`.
template <class Range, class Value>
class IndexIterator {
 public:
  using value_type = Value;
  using difference_type = Index;
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;

  IndexIterator() = default;
  IndexIterator(const Range& range, Index position) : range_(&range), position_(position) {}

  Value operator*() const { return (*range_)[position_]; }
  IndexIterator& operator++() {
    ++position_;
    return *this;
  }
  IndexIterator operator++(int) { return {*range_, position_++}; }
  friend bool operator==(const IndexIterator&, const IndexIterator&) = default;

 private:
  const Range* range_ = nullptr;
  Index position_ = 0;
};

}  // namespace foldwise::detail
