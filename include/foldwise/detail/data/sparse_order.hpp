#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/messages.hpp>

// Eigen keeps the entries of each column or row in ascending order, but a map of someone else's arrays need not:
// SciPy's may come in any order, and may repeat a position.
namespace foldwise::detail {

/// The positions, in the arrays of `x`, of the first entry of a column or row and of the one after its last.
template <class Matrix>
std::pair<Index, Index> entry_range(const Matrix& x, Index outer) {
  const Index first = x.outerIndexPtr()[outer];
  return {first, x.isCompressed() ? x.outerIndexPtr()[outer + 1] : first + x.innerNonZeroPtr()[outer]};
}

/// Whether the indices of every column or row strictly ascend, and lie within the matrix.
template <class Matrix>
bool has_ordered_entries(const Matrix& x) {
  const auto* indices = x.innerIndexPtr();
  for (Index outer = 0; outer < x.outerSize(); ++outer) {
    const auto [first, end] = entry_range(x, outer);
    if (first == end) continue;
    int faults = indices[first] < 0 || indices[end - 1] >= x.innerSize() ? 1 : 0;
    for (Index e = first + 1; e < end; ++e) faults |= indices[e] <= indices[e - 1] ? 1 : 0;
    if (faults != 0) return false;
  }
  return true;
}

/// A copy of `x` in which the indices ascend, and the entries of one position are added up.
template <class Matrix>
Matrix with_ordered_entries(const Eigen::Ref<const Matrix>& x) {
  Matrix ordered(x.rows(), x.cols());
  ordered.reserve(x.nonZeros());
  const auto* indices = x.innerIndexPtr();
  for (Eigen::Index outer = 0; outer < x.outerSize(); ++outer) {
    const auto [first, end] = entry_range(x, outer);
    Indices entries = consecutive(end - first, first);
    std::sort(entries.begin(), entries.end(),
              [&](Index a, Index b) { return std::pair(indices[a], a) < std::pair(indices[b], b); });
    ordered.startVec(outer);
    for (auto entry = entries.begin(); entry != entries.end();) {
      const Index inner = indices[*entry];
      if (inner < 0 || inner >= x.innerSize()) {
        reject("foldwise", "sparse X is ", x.rows(), " x ", x.cols(), ", but has an entry in ",
               Matrix::IsRowMajor ? "column " : "row ", inner);
      }
      auto& sum = ordered.insertBackByOuterInner(outer, inner);
      for (; entry != entries.end() && indices[*entry] == inner; ++entry) sum += x.valuePtr()[*entry];
    }
  }
  ordered.finalize();
  return ordered;
}

}  // namespace foldwise::detail
