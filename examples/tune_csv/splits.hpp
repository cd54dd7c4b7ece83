// Puts the test set aside and makes the folds, both by the same rule.
#pragma once

#include <numeric>

#include "columns.hpp"

namespace tune_csv {

using Rows = std::vector<Index>;

struct Splits {
  fw::Split holdout;
  /// Their rows are positions in `holdout.train`.
  fw::GivenSplits folds;
  /// How the test rows and the folds were chosen, in words.
  std::string holdout_rule;
  std::string fold_rule;
};

/// A target for splitters that only need its length.
inline Eigen::VectorXd blank(Index size) { return Eigen::VectorXd::Zero(size); }

template <fw::Splitter S>
fw::GivenSplits list_splits(const S& splitter, const Eigen::VectorXd& y) {
  fw::GivenSplits list;
  for (const fw::Split& split : splitter.split(y)) list.splits.push_back(split);
  return list;
}

/// Turns a split of the distinct labels, in ascending order, into one of the rows that have them.
inline fw::Split split_rows(const fw::Split& of_labels, const fw::Groups& labels, Index rows) {
  const Rows ranks = labels.ranks("tune_csv", rows);
  fw::Split split;
  for (Index row = 0; const Index rank : ranks) {
    if (std::ranges::binary_search(of_labels.train, rank)) split.train.push_back(row);
    if (std::ranges::binary_search(of_labels.test, rank)) split.test.push_back(row);
    ++row;
  }
  return split;
}

/// `units` counts the rows, groups or times that are to be split.
inline void check_enough(Index units, const char* noun, Index needed, const Arguments& arguments) {
  const Index left = units - static_cast<Index>(std::ceil(arguments.test_fraction * static_cast<double>(units)));
  if (left >= needed) return;
  fail("the test set leaves ", left, " of ", counted(units, noun), ", too few for ", arguments.folds,
       " folds; lower --folds or --test-fraction, or get more data");
}

/// Numbers, or dates whose order as text is their order in time.
inline fw::Groups read_times(const fw::Table& table, const std::string& name) {
  const Strings cells = table.text(name);
  if (!is_date(cells.front()) && table.is_numeric(name)) return table.vector(name);
  const std::string shape = shape_of(cells.front());
  const bool starts_with_year = shape.starts_with("9999-99") || shape.starts_with("9999/99");
  for (Index row = 0; const std::string& cell : cells) {
    if (!starts_with_year || shape_of(cell) != shape || cell.ends_with('M')) {
      fail("line ", table.line(row), ", column \"", name, "\": cannot order \"", cell,
           "\"; --time needs numbers or dates like 2024-01-31 23:59, all in one form; for sorted rows use --in-order");
    }
    ++row;
  }
  return cells;
}

/// Rows of the same time stay together, so that a model is only ever tested on its future.
inline Splits split_by_time(const fw::Groups& times, Index rows, const Arguments& arguments) {
  check_enough(times.count(), "time", arguments.folds + 1, arguments);
  const fw::Holdout newest{.test_fraction = arguments.test_fraction, .shuffle = false};
  const fw::Split holdout = split_rows(newest.split(blank(times.count())).front(), times, rows);
  const fw::Groups earlier = times.for_rows(holdout.train);
  fw::GivenSplits folds = list_splits(fw::TimeSeriesSplit{.folds = arguments.folds}, blank(earlier.count()));
  for (fw::Split& fold : folds.splits) fold = split_rows(fold, earlier, std::ssize(holdout.train));
  return {holdout, folds, "the newest", "in order of time"};
}

inline Splits split_by_group(const fw::Groups& groups, Index rows, const Arguments& arguments) {
  check_enough(groups.count(), "group", arguments.folds, arguments);
  const fw::Holdout some{.test_fraction = arguments.test_fraction, .seed = arguments.seed};
  const fw::Split of_groups = some.split(blank(groups.count())).front();
  const fw::Split holdout = split_rows(of_groups, groups, rows);
  const fw::GroupKFold folds{.folds = arguments.folds, .groups = groups.for_rows(holdout.train)};
  return {holdout, list_splits(folds, blank(std::ssize(holdout.train))),
          concat(of_groups.test.size(), " of the ", groups.count(), " groups"), "of whole groups"};
}

template <class Holdout, class KFold>
Splits split_at_random(const Eigen::VectorXd& y, const char* rule, const Arguments& arguments) {
  check_enough(y.size(), "row", arguments.folds, arguments);
  const fw::Split holdout = Holdout{.test_fraction = arguments.test_fraction, .seed = arguments.seed}.split(y).front();
  return {holdout, list_splits(KFold{.folds = arguments.folds, .seed = arguments.seed}, y(holdout.train)), rule, rule};
}

inline Splits choose_splits(const fw::Table& table, const fw::Schema& schema, const Arguments& arguments) {
  const Index rows = table.rows();
  if (!arguments.time.empty()) return split_by_time(read_times(table, arguments.time), rows, arguments);
  if (!arguments.group.empty()) return split_by_group(table.text(arguments.group), rows, arguments);
  if (arguments.in_order) {
    Rows positions(static_cast<std::size_t>(rows));
    std::iota(positions.begin(), positions.end(), 0);
    return split_by_time(positions, rows, arguments);
  }
  const Eigen::VectorXd y = table.vector(schema);
  if (schema.target.levels.empty()) return split_at_random<fw::Holdout, fw::KFold>(y, "at random", arguments);
  return split_at_random<fw::StratifiedHoldout, fw::StratifiedKFold>(y, "stratified by class", arguments);
}

}  // namespace tune_csv
