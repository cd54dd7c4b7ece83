#pragma once

#include <foldwise/detail/base/view.hpp>
#include <memory>
#include <string_view>

namespace foldwise::detail {

class SparseOperations;

/// The caller's X, with its scalar type and layout erased so that everything behind it is compiled once.
class Source {
 public:
  Source(Index rows, Index cols) : rows_(rows), cols_(cols) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  /// Copies the chosen elements into `block`, whose columns are contiguous.
  virtual void read(IndexSpan rows, IndexSpan columns, View block) const = 0;
  /// Throws if any element is not finite.
  virtual void check(std::string_view caller) const = 0;
  /// The elements themselves if they are dense doubles; otherwise `data` is null.
  [[nodiscard]] virtual ConstView in_place() const { return {}; }
  [[nodiscard]] virtual bool is_row_major() const = 0;
  /// False if the rows are gone, and only their summaries are left.
  [[nodiscard]] virtual bool has_rows() const { return true; }
  /// Null if X is dense.
  [[nodiscard]] virtual const SparseOperations* sparse() const { return nullptr; }

 private:
  Index rows_;
  Index cols_;
};

/// The arrays of a compressed sparse matrix. Its outer lines are the columns or, if it is row-major, the rows.
template <class Scalar, class StorageIndex>
struct SparseArrays {
  Index rows;
  Index cols;
  bool is_row_major;
  const StorageIndex* starts = nullptr;
  const StorageIndex* counts = nullptr;  ///< Null if each line ends where the next starts.
  const StorageIndex* indices = nullptr;
  const Scalar* values = nullptr;
  std::vector<std::shared_ptr<const void>> owners = {};

  [[nodiscard]] Index outer_size() const { return is_row_major ? rows : cols; }
  [[nodiscard]] Index inner_size() const { return is_row_major ? cols : rows; }

  /// The positions of a line's first entry, and of the one after its last.
  [[nodiscard]] std::pair<Index, Index> entries_of(Index outer) const {
    return {starts[outer], counts == nullptr ? starts[outer + 1] : starts[outer] + counts[outer]};
  }

  /// Makes an object that lives as long as these arrays.
  template <class T, class... Arguments>
  T& keep(const Arguments&... arguments) {
    const auto object = std::make_shared<T>(arguments...);
    owners.push_back(object);
    return *object;
  }

  /// Sets one of the arrays to `given`, or to a converted copy if that has another type.
  template <class To, class From>
  void point(const To*& array, const From* given, [[maybe_unused]] Index size) {
    if constexpr (std::same_as<To, From>) {
      array = given;
    } else if (given != nullptr) {
      auto& converted = keep<std::vector<To>>(to_size(size));
      std::transform(given, given + size, converted.begin(), [](From value) { return static_cast<To>(value); });
      array = converted.data();
    }
  }
};

}  // namespace foldwise::detail
