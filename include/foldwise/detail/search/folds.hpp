#pragma once

#include <foldwise/core/row_selection.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/selection/partition.hpp>

namespace foldwise::detail {

template <Splitter S>
RowRelations relations_of([[maybe_unused]] const S& splitter, [[maybe_unused]] Index rows) {
  if constexpr (requires { RowRelations(splitter.relations(rows)); }) {
    return splitter.relations(rows);
  } else {
    return {};
  }
}

/// A splitter's splits, checked, with its type erased. Training rows are stored only if they are neither all the
/// rest nor a run, so leave-one-out and time series take O(n) memory.
class Folds {
 public:
  template <Splitter S>
  Folds(std::string_view caller, const S& splitter, const VectorXd& y, std::uint64_t memory_limit)
      : caller_(caller), rows_(y.size()) {
    auto&& splits = splitter.split(y);
    if constexpr (std::same_as<std::remove_cvref_t<decltype(splits)>, Partition>) {
      assign(splits);
    } else {
      check_memory(caller, "the splits", bytes_of(std::ranges::ssize(splits), 4), memory_limit);
      for (const Split& split : splits) add(split, memory_limit);  // NOLINT(performance-implicit-conversion-in-loop)
    }
    if (count() == 0) reject(caller, "the splitter gave no splits");
    relations_ = relations_of(splitter, rows_);
    if (!relations_.groups.empty() && std::ssize(relations_.groups) != rows_)
      reject(caller, "the splitter's relations have ", relations_.groups.size(), " groups for ", rows_, " rows");
  }

  /// The same splits of data in which row i is a copy of row `original_of[i]` of these. Every row has a copy.
  [[nodiscard]] Folds of_copies(const Indices& original_of) const {
    std::vector<Indices> copies(to_size(rows_));
    for (Index row = 0; row < std::ssize(original_of); ++row) at(copies, at(original_of, row)).push_back(row);
    const auto append_copies = [&](IndexSpan originals, Indices& rows) {
      for (const Index row : originals) rows.insert(rows.end(), at(copies, row).begin(), at(copies, row).end());
    };
    Folds result = *this;
    result.rows_ = std::ssize(original_of);
    result.relations_ = relations_.for_rows(original_of);
    result.tested_.clear();
    for (Index fold = 0; fold < count(); ++fold) {
      append_copies(test(fold), result.tested_);
      at(result.starts_, fold + 1) = std::ssize(result.tested_);
      if (trains_on_rest(fold)) continue;
      Indices rows;
      append_copies(train(fold), rows);
      at(result.trained_, fold) = Trained::of(rows);
    }
    return result;
  }

  /// What the splitter declared about the rows.
  [[nodiscard]] const RowRelations& relations() const { return relations_; }

  /// A fold's training rows, for an estimator that may split them again.
  [[nodiscard]] RowSelection train_selection(Index fold) const { return {train(fold), relations_}; }

  [[nodiscard]] Index count() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] IndexSpan test(Index fold) const { return slice(tested_, start(fold), start(fold + 1) - start(fold)); }
  /// The test rows of every fold, one fold after another, and where a fold's begin among them.
  [[nodiscard]] IndexSpan tested() const { return tested_; }
  [[nodiscard]] Index start(Index fold) const { return at(starts_, fold); }

  [[nodiscard]] bool trains_on_rest(Index fold) const { return trained_.empty() || at(trained_, fold).size == 0; }
  [[nodiscard]] Index train_size(Index fold) const {
    return trains_on_rest(fold) ? rows_ - std::ssize(test(fold)) : at(trained_, fold).size;
  }

  [[nodiscard]] Indices train(Index fold) const {
    if (!trains_on_rest(fold)) {
      const Trained& trained = at(trained_, fold);
      return trained.listed.empty() ? consecutive(trained.size, trained.first) : trained.listed;
    }
    Indices rows = consecutive(rows_);
    for (const Index row : test(fold)) at(rows, row) = -1;
    std::erase(rows, -1);
    return rows;
  }

  [[nodiscard]] bool all_train_on_rest() const { return all_train_on_rest_; }

  [[nodiscard]] bool tests_no_row_twice() const {
    std::vector<bool> seen(to_size(rows_), false);
    for (const Index row : tested_) at(seen, row) = true;
    return std::count(seen.begin(), seen.end(), true) == std::ssize(tested_);
  }

  [[nodiscard]] bool tests_each_row_once() const { return std::ssize(tested_) == rows_ && tests_no_row_twice(); }

  [[nodiscard]] bool is_leave_one_out() const {
    return count() == rows_ && all_train_on_rest() && tests_each_row_once();
  }

 private:
  /// A run of rows from `first`, unless they are listed. Of size 0 if they are all the rest.
  struct Trained {
    Index first = 0;
    Index size = 0;
    Indices listed = {};

    static Trained of(const Indices& rows) { return {rows.front(), std::ssize(rows), is_run(rows) ? Indices() : rows}; }
  };

  void assign(const Partition& partition) {
    const Indices& fold_of_row = partition.fold_of_row();
    const Index folds = std::ssize(partition);
    if (std::ssize(fold_of_row) != rows_)
      reject(caller_, "the splitter gave folds for ", fold_of_row.size(), " rows, but there are ", rows_);
    if (folds < 1 || folds > rows_) reject(caller_, "the splitter made ", folds, " folds of ", rows_, " rows");
    starts_.assign(to_size(folds + 1), 0);
    for (const Index fold : fold_of_row) {
      if (fold < Partition::untested || fold >= folds)
        reject(caller_, "the splitter put a row in fold ", fold, " of ", folds);
      if (fold >= 0) ++at(starts_, fold + 1);
    }
    for (Index fold = 0; fold < folds; ++fold) {
      if (start(fold + 1) == 0) reject(caller_, "split ", fold, " has no test rows");
      if (start(fold + 1) == rows_) reject(caller_, "split ", fold, " has no training rows");
      at(starts_, fold + 1) += start(fold);
    }
    tested_.resize(to_size(starts_.back()));
    Indices ends = starts_;
    for (Index row = 0; row < rows_; ++row) {
      if (at(fold_of_row, row) >= 0) at(tested_, at(ends, at(fold_of_row, row))++) = row;
    }
  }

  void add(const Split& split, std::uint64_t memory_limit) {
    const Index fold = count();
    for (const Indices* rows : {&split.train, &split.test}) {
      const char* name = rows == &split.train ? "training" : "test";
      if (rows->empty()) reject(caller_, "split ", fold, " has no ", name, " rows");
      for (const Index row : *rows) {
        if (row < 0 || row >= rows_)
          reject(caller_, "split ", fold, " has the ", name, " row ", row, ", but there are ", rows_, " rows");
      }
    }
    check_memory(caller_, "the splits", bytes_of(std::ssize(tested_) + stored_training_rows_, 1), memory_limit);
    tested_.insert(tested_.end(), split.test.begin(), split.test.end());
    starts_.push_back(std::ssize(tested_));
    trained_.emplace_back();
    if (std::ssize(split.train) == train_size(fold) && split.train == train(fold)) return;
    all_train_on_rest_ = false;
    trained_.back() = Trained::of(split.train);
    stored_training_rows_ += std::ssize(trained_.back().listed);
  }

  std::string_view caller_;
  Index rows_;
  Indices tested_;
  Indices starts_{0};
  std::vector<Trained> trained_;
  RowRelations relations_;
  bool all_train_on_rest_ = true;
  Index stored_training_rows_ = 0;
};

/// The folds of a plain splitter. `NestedSplitter` has an overload of its own.
template <Splitter S>
Folds folds_of(std::string_view caller, const S& splitter, const VectorXd& y, std::uint64_t memory_limit) {
  return {caller, splitter, y, memory_limit};
}

}  // namespace foldwise::detail
