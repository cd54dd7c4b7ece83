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

  /// Calls `visit` with a candidate's training rows for a fold, or for `all_rows`, and its feature steps fitted on
  /// them.
  void with_training_set(Index candidate, Index fold, Callback<void(TrainingSet&, const FittedFeatures&)> visit);

 private:
  /// What the paths share whose feature steps are equal. A path without such steps has one to itself.
  struct Branch {
    const FeatureFitter* fitter = nullptr;
    Indices paths = {};
    FittedFeatures whole = {};  ///< The steps fitted on all rows. Opaque steps are left until a refit needs them.
    MapPtr basis = {};          ///< Null unless the features differ between folds, but are combinations of these.
    std::shared_ptr<const FoldSummaries> summaries = {};  ///< Null if the folds work from their rows.

    [[nodiscard]] bool is_fixed() const { return fitter == nullptr || fitter->is_fixed; }
  };
  using Visit = Callback<void(TrainingSet&, const FittedFeatures&, const SharedRows*)>;

  /// The data as the branch sees it on all rows. If that is not known, this is X, which serves for estimates.
  [[nodiscard]] Dataset dataset(const Branch& branch) const { return data_.expanded(branch.whole.map.get()); }
  [[nodiscard]] const CandidatePath& first_path(const Branch& branch) const { return at(paths_, branch.paths.front()); }

  /// Sorts the paths into branches, with the widest first.
  void plan_branches();

  /// The distinct test rows of a fold that have any weight.
  [[nodiscard]] Indices held_out(Index fold) const;
  [[nodiscard]] FittedFeatures fit_features(Branch& branch, Index fold);

  /// Calls `visit(set, features, rows)`, where `rows` is null unless the set comes from summaries.
  void with_rows(Branch& branch, Index fold, Visit visit);

  /// Scores those of a branch's paths that have the fold `pending`.
  void score_fold(Branch& branch, Index fold, const std::vector<Indices>& pending,
                  const std::vector<LinearFits>& starts, Scoreboard& board);

  /// Returns the folds that the leave-one-out formula did not settle.
  Indices score_by_formula(Branch& branch, const CandidatePath& path, Scoreboard& board);

  /// Marks the rows without which the feature steps would come out differently.
  [[nodiscard]] std::vector<bool> rows_that_change_features(const Branch& branch) const;

  /// Each iterative path's solutions on all rows, from which its folds start; the other paths get none. A start changes
  /// the time that a fold takes, but not the minimum that it reaches.
  [[nodiscard]] std::vector<LinearFits> solve_for_starts(double nanoseconds) const;

  /// A rough time for one path on one fold, for deciding on threads.
  [[nodiscard]] double fold_nanoseconds(const Branch& branch, const CandidatePath& path) const;

  /// Each fold in progress holds a few square matrices or, if X is sparse, a copy of its rows and dozens of values per
  /// feature. For a large sparse X, that is held to three times the matrix, and further cores work inside the folds.
  [[nodiscard]] Index threads_within_memory() const;

  const Dataset& data_;
  const Folds& folds_;
  std::vector<CandidatePath> paths_;
  bool thread_safe_;
  std::vector<Branch> branches_;
  WholeStatistics statistics_;
  Index most_training_rows_ = 0;
  bool has_summaries_ = false;
  /// The latest set of all rows, so that a refit reuses what a leave-one-out formula computed from it.
  std::unique_ptr<TrainingSet> whole_;
  const Branch* branch_of_whole_ = nullptr;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/linear_search.ipp>
#endif
