#pragma once

#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

/// Consecutive features of which a row has few non-zeros, such as the levels of a category.
struct Band {
  Index first = 0;
  Index size = 0;
  Index most_entries = 0;  ///< In one row.
  double mean_entries = 0;
};

/// The non-zeros of a block of rows in all the bands. Each row's entries are added in ascending order of feature.
class RowEntries {
 public:
  RowEntries(Index rows, Index most_per_row)
      : capacity_(most_per_row),
        counts_(to_size(rows)),
        features_(to_size(rows * capacity_)),
        values_(rows * capacity_) {}

  /// Empties the block, and gives it at most as many rows as it was made for.
  void reset(Index rows) { counts_.assign(to_size(rows), 0); }

  /// Adds entries. A loop should copy it into a local variable, so that its pointers stay in registers.
  struct Writer {
    /// Adds the values of consecutive features.
    void add(Index row, Index first_feature, std::span<const double> run) const {
      const Index place = row * capacity + counts[row];
      counts[row] += static_cast<std::int32_t>(run.size());
      for (Index k = 0; k < std::ssize(run); ++k) features[place + k] = static_cast<std::int32_t>(first_feature + k);
      for (Index k = 0; k < std::ssize(run); ++k) values[place + k] = at(run, k);
    }
    void add(Index row, Index feature, double value) const { add(row, feature, {&value, 1}); }

    Index capacity;
    std::int32_t* counts;
    std::int32_t* features;
    double* values;
  };

  [[nodiscard]] Writer writer() { return {capacity_, counts_.data(), features_.data(), values_.data()}; }

  [[nodiscard]] Index rows() const { return std::ssize(counts_); }
  [[nodiscard]] Index count(Index row) const { return at(counts_, row); }
  [[nodiscard]] const std::int32_t* features(Index row) const { return features_.data() + row * capacity_; }
  [[nodiscard]] const double* values(Index row) const { return values_.data() + row * capacity_; }

 private:
  Index capacity_;
  std::vector<std::int32_t> counts_;
  std::vector<std::int32_t> features_;
  VectorXd values_;
};

/// How features divide into dense ones and bands.
struct RowLayout {
  RowLayout(Index features, std::vector<Band> ascending_bands);

  /// A rough time to add one row to the cross-products, by its non-zeros.
  [[nodiscard]] double nanoseconds_per_row() const {
    const double width = to_double(std::ssize(dense));
    return 10 + width * (2.5 + width / 32) + mean_entries * (2 + width / 8 + mean_entries / 4);
  }

  std::vector<Band> bands;
  Indices dense;  ///< The features that are in no band. They are listed only if there are bands.
  Index most_entries = 0;
  double mean_entries = 0;
  /// Whether working on the non-zeros is clearly faster than treating all the features as dense.
  bool is_sparse = false;
};

}  // namespace foldwise::detail
