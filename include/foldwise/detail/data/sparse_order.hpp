#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/data/source.hpp>

// Eigen keeps the entries of each column or row in ascending order, but a map of someone else's arrays need not:
// SciPy's may come in any order, and may repeat a position.
namespace foldwise::detail {

/// Whether the indices of every column or row strictly ascend, and lie within the matrix.
template <class Scalar, class StorageIndex>
bool has_ordered_entries(const SparseArrays<Scalar, StorageIndex>& x) {
  const StorageIndex* indices = x.indices;
  for (Index outer = 0; outer < x.outer_size(); ++outer) {
    const auto [first, end] = x.entries_of(outer);
    if (first == end) continue;
    int faults = indices[first] < 0 || indices[end - 1] >= x.inner_size() ? 1 : 0;
    for (Index e = first + 1; e < end; ++e) faults |= indices[e] <= indices[e - 1] ? 1 : 0;
    if (faults != 0) return false;
  }
  return true;
}

/// A copy of `x` in which the indices ascend, and the entries of one position are added up.
template <class Scalar, class StorageIndex>
SparseArrays<Scalar, StorageIndex> with_ordered_entries(const SparseArrays<Scalar, StorageIndex>& x) {
  SparseArrays<Scalar, StorageIndex> ordered{x.rows, x.cols, x.is_row_major};
  auto& starts = ordered.template keep<std::vector<StorageIndex>>(std::size_t{1});
  auto& indices = ordered.template keep<std::vector<StorageIndex>>();
  auto& values = ordered.template keep<std::vector<Scalar>>();
  for (Index outer = 0; outer < x.outer_size(); ++outer) {
    const auto [first, end] = x.entries_of(outer);
    VectorXd keys(end - first);
    for (Index e = first; e < end; ++e) keys[e - first] = -to_double(x.indices[e]);
    for (const Index position : descending_order(as_span(keys))) {
      const StorageIndex inner = x.indices[first + position];
      if (inner < 0 || inner >= x.inner_size()) {
        reject("foldwise", "sparse X is ", x.rows, " x ", x.cols, ", but has an entry in ",
               x.is_row_major ? "column " : "row ", inner);
      }
      if (std::ssize(indices) == starts.back() || indices.back() != inner) {
        indices.push_back(inner);
        values.push_back(0);
      }
      values.back() += x.values[first + position];
    }
    starts.push_back(static_cast<StorageIndex>(indices.size()));
  }
  ordered.starts = starts.data();
  ordered.indices = indices.data();
  ordered.values = values.data();
  return ordered;
}

}  // namespace foldwise::detail
