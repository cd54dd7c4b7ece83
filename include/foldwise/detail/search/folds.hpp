#pragma once

#include <foldwise/core/row_selection.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/selection/partition.hpp>

namespace foldwise::detail {

/// In place of a fold, this stands for the training set that has every row.
inline constexpr Index all_rows = -1;

/// Which of a split's rows are scored.
enum class Side : std::uint8_t { test, training };

/// A splitter's splits, checked, with its type erased. Training rows are stored only if they are neither all the
/// rest nor a run, so leave-one-out and time series take O(n) memory.
class Folds {
 public:
  template <Splitter S>
  static Folds of(std::string_view caller, const S& splitter, const VectorXd& y, std::uint64_t memory_limit) {
    Folds folds(caller, y.size());
    auto&& splits = splitter.split(y);
    if constexpr (std::same_as<std::remove_cvref_t<decltype(splits)>, Partition>) {
      folds.assign(splits);
    } else {
      check_memory(caller, "the splits", bytes_of(std::ranges::ssize(splits), 4), memory_limit);
      for (const Split& split : splits)
        folds.add(split, memory_limit);  // NOLINT(performance-implicit-conversion-in-loop)
    }
    if (folds.count() == 0) reject(caller, "the splitter gave no splits");
    if constexpr (requires { RowRelations(splitter.relations(y.size())); })
      folds.relations_ = splitter.relations(y.size());
    const Index groups = std::ssize(folds.relations_.groups);
    if (groups > 0 && groups != y.size())
      reject(caller, "the splitter's relations have ", groups, " groups for ", y.size(), " rows");
    return folds;
  }

  /// The same splits of data in which row i is a copy of row `original_of[i]` of these. Every row has a copy.
  [[nodiscard]] Folds of_copies(const Indices& original_of) const;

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

  [[nodiscard]] Indices train(Index fold) const;

  [[nodiscard]] Index size(Index fold, Side side) const {
    return side == Side::test ? std::ssize(test(fold)) : train_size(fold);
  }
  [[nodiscard]] Indices rows(Index fold, Side side) const {
    return side == Side::test ? Indices(test(fold).begin(), test(fold).end()) : train(fold);
  }

  [[nodiscard]] bool all_train_on_rest() const { return all_train_on_rest_; }

  [[nodiscard]] bool tests_no_row_twice() const;

  [[nodiscard]] bool tests_each_row_once() const { return std::ssize(tested_) == rows_ && tests_no_row_twice(); }

  [[nodiscard]] bool is_leave_one_out() const {
    return count() == rows_ && all_train_on_rest() && tests_each_row_once();
  }

 private:
  Folds(std::string_view caller, Index rows) : caller_(caller), rows_(rows) {}

  /// A fold's training rows: a run from `first`, unless they are listed. The size 0 stands for all the untested rows.
  struct Trained {
    Index first = 0;
    Index size = 0;
    Indices listed = {};

    static Trained of(const Indices& rows) { return {rows.front(), std::ssize(rows), is_run(rows) ? Indices() : rows}; }
  };

  void assign(const Partition& partition);
  void add(const Split& split, std::uint64_t memory_limit);

  std::string_view caller_;
  Index rows_;
  Indices tested_;
  Indices starts_{0};
  std::vector<Trained> trained_;
  RowRelations relations_;
  bool all_train_on_rest_ = true;
  Index stored_training_rows_ = 0;
};

/// The folds of a plain splitter, which sees the first target. `NestedSplitter` has an overload of its own.
template <Splitter S>
Folds folds_of(const Dataset& data, const S& splitter) {
  return Folds::of(data.caller, splitter, to_matrix(data.y.column_range(0, 1)), data.memory_limit);
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/folds.ipp>
#endif
