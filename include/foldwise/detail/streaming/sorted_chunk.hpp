#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/streaming/factor_groups.hpp>
#include <foldwise/distributed/chunk.hpp>

namespace foldwise::detail {

/// A chunk's rows, checked and sorted into groups by fold, so that adding them can no longer fail. It borrows the data.
class SortedChunk {
 public:
  explicit SortedChunk(const Dataset& data) : data_(data) {}

  void check_and_sort(const Chunk& chunk, StreamedKFold dealer, Index first_row) {
    const std::string_view caller = data_.caller;
    const Source& x = *data_.x;
    data_.weights = optional_weights(chunk.weights);
    // Unlike a fit, a chunk may have no weight at all.
    if (chunk.weights == Numbers(filled(x.rows(), 0))) {
      x.check(caller);
    } else {
      data_.check_rows_and_weights();
    }
    check_at_least(caller, "first_row", first_row, 0);
    const Index given = std::ssize(chunk.folds);
    if (given > 1 && given != x.rows())
      reject(caller, "folds has ", given, " values for ", x.rows(), " rows; give one per row, or one for all");
    Indices labels = consecutive(x.rows());
    for (Index& row : labels)
      row = given > 0 ? at(chunk.folds, std::min(row, given - 1)) : dealer.fold_of(first_row + row);
    sort(labels, given > 0 ? chunk.folds : (x.rows() < dealer.folds ? labels : consecutive(dealer.folds)));
    summarise_groups();
  }

  /// Ascending, one per group.
  [[nodiscard]] const Indices& labels() const { return labels_; }
  [[nodiscard]] Index size(Index group) const { return at(sizes_, group); }

  void add_to(Index group, FactorSummary& total) const {
    const Indices& rows = at(groups_, group);
    if (at(factor_of_, group) >= 0) return total.merge(at(factors_, at(factor_of_, group)));
    MatrixXd block(std::ssize(rows), data_.columns());
    data_.read(rows, consecutive(block.cols()), block);
    total.add_rows(block, data_.weights_of(rows).data(), data_.roots_of(rows).data());
  }

 private:
  /// `present` has each of the rows' labels at least once, and no other.
  void sort(const Indices& label_of_row, Indices present) {
    labels_ = std::move(present);
    sort_distinct(labels_);
    groups_.resize(labels_.size());
    const bool has_no_gaps = labels_.front() == 0 && labels_.back() == std::ssize(labels_) - 1;
    for (Index row = 0; row < data_.rows(); ++row) {
      const Index label = at(label_of_row, row);
      at(groups_, has_no_gaps ? label : place_in(labels_, label)).push_back(row);
    }
    for (Indices& group : groups_) {
      sizes_.push_back(std::ssize(group));
      group = data_.weighted(std::move(group));
    }
  }

  /// A factor of its own pays only for a group with many rows. The others' are only checked.
  void summarise_groups() {
    std::vector<IndexSpan> large;
    Indices loose;
    for (const Indices& group : groups_) {
      factor_of_.push_back(std::ssize(group) > 2 * data_.columns() ? std::ssize(large) : -1);
      if (factor_of_.back() >= 0) {
        large.emplace_back(group);
      } else {
        loose.insert(loose.end(), group.begin(), group.end());
      }
    }
    factors_ = factor_groups(data_, large);
    for (const FactorSummary& factor : factors_) {
      for (Index j = 0; j < data_.columns(); ++j)
        check_not_too_large(data_, j, norm(&factor.scatter.values(0, j), j + 1), factor.centre.mean(j));
    }
    if (loose.empty()) return;
    const SquareSummary sums = summarise<Squares>(data_, loose, consecutive(data_.columns()));
    for (Index j = 0; j < data_.columns(); ++j)
      check_not_too_large(data_, j, std::sqrt(sums.scatter.values[j]), sums.centre.mean(j));
  }

  Dataset data_;
  Indices labels_;
  Indices sizes_;
  std::vector<Indices> groups_;  ///< The rows that have any weight.
  Indices factor_of_;            ///< By group; -1 if it has none.
  std::vector<FactorSummary> factors_;
};

}  // namespace foldwise::detail
