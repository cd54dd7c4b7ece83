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
  /// Whether each fold trains on more rows than the one before.
  bool folds_grow = false;
  /// Which rows of the table must stay together when a model splits its training rows again.
  fw::RowRelations relations = {};
};

inline Rows first_rows(Index count) {
  Rows rows(static_cast<std::size_t>(count));
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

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

/// Rows of the same time stay together, so that a model is only ever tested on its future.
inline Splits split_by_time(const fw::Groups& times, Index rows, const Arguments& arguments) {
  check_enough(times.count(), "time", arguments.folds + 1, arguments);
  const fw::Holdout newest{.test_fraction = arguments.test_fraction, .shuffle = false};
  const fw::Split holdout = split_rows(newest.split(blank(times.count())).front(), times, rows);
  const fw::Groups earlier = times.for_rows(holdout.train);
  fw::GivenSplits folds = list_splits(fw::TimeSeriesSplit{.folds = arguments.folds}, blank(earlier.count()));
  for (fw::Split& fold : folds.splits) fold = split_rows(fold, earlier, std::ssize(holdout.train));
  // A model that tunes itself tests on whole stretches of time.
  constexpr Index stretches = 30;
  Rows stretch_of = times.ranks("tune_csv", rows);
  for (Index& rank : stretch_of) rank = rank * stretches / times.count();
  return {holdout, folds, "the newest", "in order of time", true, {.groups = stretch_of}};
}

inline Splits split_by_time_column(const fw::Table& table, const Arguments& arguments) {
  const fw::Groups times = table.time_order(arguments.time);
  Splits splits = split_by_time(times, table.rows(), arguments);
  const Rows ranks = times.ranks("tune_csv", table.rows());
  const auto [first, last] =
      std::ranges::minmax(splits.holdout.test, {}, [&](Index row) { return ranks[static_cast<std::size_t>(row)]; });
  const Strings ends = table.take_rows({first, last}).text(arguments.time);
  splits.holdout_rule += concat(": from ", ends.front(), " to ", ends.back());
  return splits;
}

/// A group that is spelled in two ways would otherwise be on both sides of a split.
inline fw::Groups read_groups(const fw::Table& table, const std::string& name, std::ostream& notes) {
  const fw::Groups groups = table.keys(name);
  if (const Index spellings = fw::Groups(table.text(name)).count(); spellings > groups.count()) {
    print_line(notes, name, " has ", spellings, " spellings of ", counted(groups.count(), "group"),
               ": letter case, spaces and the form of a number do not count.");
  }
  return groups;
}

inline Splits split_by_group(const fw::Groups& groups, Index rows, const Arguments& arguments) {
  check_enough(groups.count(), "group", arguments.folds, arguments);
  const fw::Holdout some{.test_fraction = arguments.test_fraction, .seed = arguments.seed};
  const fw::Split of_groups = some.split(blank(groups.count())).front();
  const fw::Split holdout = split_rows(of_groups, groups, rows);
  const fw::GroupKFold folds{.folds = arguments.folds, .groups = groups.for_rows(holdout.train)};
  return {holdout,
          list_splits(folds, blank(std::ssize(holdout.train))),
          concat(of_groups.test.size(), " of the ", groups.count(), " groups"),
          "of whole groups",
          false,
          {.groups = groups.ranks("tune_csv", rows)}};
}

template <class Holdout, class KFold>
Splits split_at_random(const Eigen::VectorXd& y, const char* rule, const Arguments& arguments) {
  check_enough(y.size(), "row", arguments.folds, arguments);
  const fw::Split holdout = Holdout{.test_fraction = arguments.test_fraction, .seed = arguments.seed}.split(y).front();
  return {holdout, list_splits(KFold{.folds = arguments.folds, .seed = arguments.seed}, y(holdout.train)), rule, rule};
}

inline Splits choose_splits(const fw::Table& table, const fw::Schema& schema, const Arguments& arguments,
                            std::ostream& notes) {
  const Index rows = table.rows();
  if (!arguments.time.empty()) return split_by_time_column(table, arguments);
  if (!arguments.group.empty()) return split_by_group(read_groups(table, arguments.group, notes), rows, arguments);
  if (arguments.in_order) {
    return split_by_time(first_rows(rows), rows, arguments);
  }
  const Eigen::VectorXd y = table.vector(schema);
  if (schema.target.levels.empty()) return split_at_random<fw::Holdout, fw::KFold>(y, "at random", arguments);
  return split_at_random<fw::StratifiedHoldout, fw::StratifiedKFold>(y, "stratified by class", arguments);
}

/// Splits by time or group are not stratified, so a fold may train on one class. It is left out, if two others remain.
/// `labels` are those of the rows that the folds split.
inline void leave_out_one_class_folds(Splits& splits, const Eigen::VectorXd& labels, const fw::Schema& schema,
                                      std::ostream& notes) {
  std::vector<fw::Split> kept;
  Strings reasons;
  for (Index number = 1; fw::Split & fold : splits.folds.splits) {
    const double label = labels[fold.train.front()];
    if (std::ranges::all_of(fold.train, [&](Index row) { return labels[row] == label; })) {
      reasons.push_back(concat("fold ", number, " would train on ", counted(std::ssize(fold.train), "row"),
                               " of class \"", schema.class_name(static_cast<Index>(label)), "\" alone"));
    } else {
      kept.push_back(std::move(fold));
    }
    ++number;
  }
  if (!reasons.empty() && kept.size() < 2) {
    fail(
        reasons.back(), "; ",
        splits.folds_grow ? "remove the oldest rows" : "try another --seed, or get more groups with the other classes");
  }
  for (const std::string& reason : reasons) print_line(notes, "Left out: ", reason, '.');
  splits.folds.splits = std::move(kept);
}

/// A learning curve ends at the size of its smallest fold, so of folds that grow it takes only the last: those
/// with three quarters of the most rows.
inline fw::GivenSplits learning_folds(const Splits& splits) {
  fw::GivenSplits folds = splits.folds;
  const std::size_t most = folds.splits.back().train.size();
  if (splits.folds_grow)
    std::erase_if(folds.splits, [&](const fw::Split& fold) { return 4 * fold.train.size() < 3 * most; });
  return folds;
}

}  // namespace tune_csv
