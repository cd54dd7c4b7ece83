#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/selection/holdout.hpp>
#include <foldwise/selection/k_fold.hpp>
#include <foldwise/selection/split_sequence.hpp>
#include <optional>

namespace foldwise {

// Splitters that test a row more than once.

/// `KFold` several times over, shuffled anew each time.
struct RepeatedKFold {
  Index folds = 5;
  Index repeats = 10;
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] SplitSequence split(const Y& y) const {
    using namespace detail;
    constexpr const char* caller = "RepeatedKFold::split";
    const Index rows = samples_in(y);
    check_folds(caller, folds, rows);
    check_at_least(caller, "repeats", repeats, 1);
    return {checked_split_count(caller, to_double(folds) * to_double(repeats)), [*this, rows](Index i) {
              return deal_folds(rows, folds, true, Random::stream(seed, i / folds))[i % folds];
            }};
  }
};

/// `Holdout` several times over, shuffled anew each time.
struct ShuffleSplit {
  Index splits = 10;
  double test_fraction = 0.1;
  /// Rounded down. By default, all the other rows train.
  std::optional<double> train_fraction = {};
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] SplitSequence split(const Y& y) const {
    return split_rows(detail::samples_in(y));
  }

 private:
  [[nodiscard]] SplitSequence split_rows(Index rows) const {
    using namespace detail;
    constexpr const char* caller = "ShuffleSplit::split";
    check_at_least(caller, "splits", splits, 1);
    const Index tested = share_of_rows(caller, "test_fraction", test_fraction, rows);
    if (train_fraction) share_of_rows(caller, "train_fraction", *train_fraction, rows);
    const Index trained = train_fraction ? share_rounded_down(*train_fraction, rows) : rows - tested;
    if (trained < 1 || trained + tested > rows)
      reject(caller, "the fractions give ", trained, " training and ", tested, " test rows, of ", rows);
    return {checked_split_count(caller, to_double(splits)), [=, first_seed = seed](Index i) {
              auto parts =
                  deal_rows(caller, rows, {tested, rows - tested - trained}, true, Random::stream(first_seed, i));
              return Split{std::move(parts[0]), std::move(parts[1])};
            }};
  }
};

/// Tests every set of `p` rows, in lexicographic order.
struct LeavePOut {
  Index p = 2;

  template <DenseData Y>
  [[nodiscard]] SplitSequence split(const Y& y) const {
    constexpr const char* caller = "LeavePOut::split";
    const Index rows = detail::samples_in(y);
    if (p < 1 || p >= rows)
      detail::reject(caller, "p is ", p, "; it must be at least 1, and below the ", rows, " rows");
    return {detail::checked_split_count(caller, choose(rows, p)), [*this, rows](Index i) { return nth(rows, i); }};
  }

 private:
  static double choose(Index n, Index k) {
    double count = 1;
    for (Index i = 1; i <= std::min(k, n - k) && detail::is_finite(count); ++i)
      count = count * detail::to_double(n - i + 1) / detail::to_double(i);
    return count;
  }

  /// Of the sets that agree on the earlier rows, those that have the next row come first.
  [[nodiscard]] Split nth(Index rows, Index position) const {
    Split result;
    for (Index row = 0; row < rows; ++row) {
      const Index lacking = p - std::ssize(result.test);
      const auto with_row = static_cast<Index>(lacking > 0 ? choose(rows - row - 1, lacking - 1) : 0);
      (position < with_row ? result.test : result.train).push_back(row);
      if (position >= with_row) position -= with_row;
    }
    return result;
  }
};

}  // namespace foldwise
