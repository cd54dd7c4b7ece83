#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <ranges>

namespace foldwise {

/// Views a buffer that holds one sample after another, each of `columns` values, as a matrix. Nothing is copied, so
/// the buffer must outlive the view.
template <std::ranges::contiguous_range Buffer>
  requires std::ranges::borrowed_range<Buffer> && std::floating_point<std::ranges::range_value_t<Buffer>>
auto rows(Buffer&& buffer, Index columns) {
  using Matrix = Eigen::Matrix<std::ranges::range_value_t<Buffer>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Index size = std::ranges::ssize(buffer);
  if (columns < 1 || size % columns != 0) {
    detail::reject("rows", "the buffer has ", size, " values, which do not make whole rows of ", columns, " columns");
  }
  return Eigen::Map<const Matrix>(std::ranges::data(buffer), size / columns, columns);
}

}  // namespace foldwise
