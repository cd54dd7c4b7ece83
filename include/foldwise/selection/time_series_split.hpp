#pragma once

#include <foldwise/core/row_selection.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/selection/partition.hpp>
#include <foldwise/selection/split_sequence.hpp>
#include <optional>

namespace foldwise {

/// For rows in order of time: tests consecutive stretches that end at the newest row, each with a model of the rows
/// before it.
struct TimeSeriesSplit {
  Index folds = 5;
  /// The most rows to train on, which makes the window roll. By default it expands.
  std::optional<Index> window = {};
  /// Rows left out between the training and the test rows.
  Index gap = 0;
  /// By default, rows / (folds + 1).
  std::optional<Index> test_size = {};

  template <DenseData Y>
  [[nodiscard]] SplitSequence split(const Y& y) const {
    return split_rows(detail::samples_in(y));
  }

  [[nodiscard]] RowRelations relations(Index /*rows*/) const { return {.in_time_order = true, .gap = gap}; }

 private:
  [[nodiscard]] SplitSequence split_rows(Index rows) const {
    using namespace detail;
    constexpr const char* caller = "TimeSeriesSplit::split";
    check_at_least(caller, "folds", folds, 1);
    check_at_least(caller, "window", window.value_or(1), 1);
    check_at_least(caller, "gap", gap, 0);
    check_at_least(caller, "test_size", test_size.value_or(1), 1);
    const Index size = test_size.value_or(std::max<Index>(1, rows / (std::min(folds, rows) + 1)));
    if (to_double(folds) * to_double(size) + to_double(gap) >= to_double(rows))
      reject(caller, folds, " folds of ", size, " rows and a gap of ", gap, " leave none of the ", rows,
             " rows to train on");
    return {folds, [*this, rows, size](Index fold) {
              const Index first_tested = rows - (folds - fold) * size;
              const Index trained = std::min(first_tested - gap, window.value_or(rows));
              return Split{consecutive(trained, first_tested - gap - trained), consecutive(size, first_tested)};
            }};
  }
};

}  // namespace foldwise
