#pragma once

#include <foldwise/detail/search/candidate_path.hpp>

namespace foldwise::detail {

class FoldSummaries;

/// Cross-validates linear chains straight from the caller's X. Call `summarise`, then `score`, and then
/// `with_training_set` to refit.
class LinearSearch {
 public:
  /// The dataset and the folds must outlive the search.
  LinearSearch(const Dataset& data, const Folds& folds, std::vector<CandidatePath> paths, bool thread_safe)
      : data_(data), folds_(folds), paths_(std::move(paths)), thread_safe_(thread_safe) {}

  /// Makes the pass over the data for the paths that can work from moments, and checks X. A path whose features are the
  /// leading ones of another's, as the lower degrees of a polynomial are, shares that one's pass.
  void summarise();

  /// Solves every path on every fold, unless a leave-one-out formula settles that fold.
  Method score(Scoreboard& board);

  /// Calls `visit` with a candidate's training rows for a fold, or for `all_rows`.
  void with_training_set(Index candidate, Index fold, Callback<void(TrainingSet&)> visit);

 private:
  [[nodiscard]] Dataset dataset(Index path) const { return at(paths_, path).expand(data_); }

  /// Calls `visit(set, rows)`, where `rows` is null unless the set comes from summaries.
  void with_rows(Index path, Index fold, Callback<void(TrainingSet&, const SharedRows*)> visit);
  void score_fold(Index path, Index fold, const LinearFits* start, Scoreboard& board);

  /// Returns the folds that the leave-one-out formula did not settle.
  Indices score_by_formula(Index index, Scoreboard& board);

  /// Each iterative path's solutions on all rows, from which its folds start; the other paths get none. A start changes
  /// the time that a fold takes, but not the minimum that it reaches.
  [[nodiscard]] std::vector<LinearFits> solve_for_starts(double nanoseconds) const;

  /// A rough time for one path on one fold, for deciding on threads.
  [[nodiscard]] double fold_nanoseconds(Index path) const;

  /// Each fold in progress holds a few square matrices or, if X is sparse, a copy of its rows and dozens of values per
  /// feature. For a large sparse X, that is held to three times the matrix, and further cores work inside the folds.
  [[nodiscard]] Index threads_within_memory() const;

  const Dataset& data_;
  const Folds& folds_;
  std::vector<CandidatePath> paths_;
  bool thread_safe_;
  Indices widest_first_;
  Index most_training_rows_ = 0;
  std::vector<std::shared_ptr<const FoldSummaries>> summaries_;  ///< By path; null for one that works from the rows.
  const FoldSummaries* first_summaries_ = nullptr;
  /// The latest set of all rows, so that a refit reuses what a leave-one-out formula computed from it.
  std::unique_ptr<TrainingSet> whole_;
  Index path_of_whole_ = -1;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/linear_search.ipp>
#endif
