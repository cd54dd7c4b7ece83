#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/search/fold_summaries.hpp>
#include <foldwise/detail/search/linear_search.hpp>

namespace foldwise::detail {

/// Whether the features of `narrow` are the leading ones of `wide`, which has at least as many.
inline bool starts_with_features(const Dataset& wide, const Dataset& narrow) {
  if (narrow.feature_map == nullptr)
    return wide.feature_map == nullptr || wide.feature_map->leading_inputs() == narrow.features();
  if (wide.feature_map == nullptr) return narrow.feature_map->leading_inputs() == narrow.features();
  return wide.feature_map->starts_with(*narrow.feature_map);
}

FOLDWISE_ENTRY Indices LinearSearch::held_out(Index fold) const {
  Indices rows = data_.weighted(folds_.rows(fold, Side::test));
  if (std::adjacent_find(rows.begin(), rows.end(), std::greater_equal()) != rows.end()) sort_distinct(rows);
  return rows;
}

FOLDWISE_ENTRY void LinearSearch::plan_branches() {
  std::vector<Branch> branches;
  for (Index p = 0; p < std::ssize(paths_); ++p) {
    const FeatureFitter* fitter = at(paths_, p).features.get();
    const auto is_own = [&](const Branch& branch) { return branch.fitter == fitter; };
    const auto found =
        fitter == nullptr || fitter->is_fixed ? branches.end() : std::find_if(branches.begin(), branches.end(), is_own);
    (found != branches.end() ? *found : branches.emplace_back(Branch{fitter})).paths.push_back(p);
  }
  constexpr Index few_folds = 32;
  const bool refits_steps =
      std::any_of(branches.begin(), branches.end(), [](const Branch& branch) { return !branch.is_fixed(); });
  for (Index fold = 0; refits_steps && folds_.count() <= few_folds && fold < folds_.count(); ++fold)
    statistics_.test_sets.push_back(folds_.trains_on_rest(fold) ? held_out(fold) : Indices());
  std::vector<double> widths;
  for (Branch& branch : branches) {
    if (branch.fitter != nullptr && !branch.fitter->has_opaque_steps) static_cast<void>(fit_features(branch, all_rows));
    widths.push_back(to_double(dataset(branch).features()));
  }
  for (const Index b : descending_order(widths)) branches_.push_back(std::move(at(branches, b)));
}

FOLDWISE_ENTRY void LinearSearch::summarise() {
  plan_branches();
  for (Index fold = 0; fold < folds_.count(); ++fold)
    most_training_rows_ = std::max(most_training_rows_, folds_.train_size(fold));

  bool is_all_finite = false;
  for (Branch& branch : branches_) {
    const bool wants_moments =
        !first_path(branch).iterates_over_rows && suits_moments(dataset(branch), most_training_rows_);
    if (wants_moments && branch.is_fixed()) {
      for (const Branch* wider = branches_.data(); wider != &branch && !branch.summaries; ++wider) {
        if (wider->is_fixed() && wider->summaries && starts_with_features(dataset(*wider), dataset(branch)))
          branch.summaries = wider->summaries;
      }
      if (!branch.summaries) branch.summaries = FoldSummaries::compute(dataset(branch), folds_);
    } else if (wants_moments && branch.whole.map != nullptr) {
      branch.basis = branch.whole.map->basis();
      const Dataset on_basis = data_.expanded(branch.basis.get());
      if (branch.basis != nullptr && suits_moments(on_basis, most_training_rows_))
        branch.summaries = FoldSummaries::compute(on_basis, folds_);
    }
    has_summaries_ = has_summaries_ || branch.summaries;

    // A pass whose sums are finite has checked X on its way.
    if (is_all_finite || (!branch.is_fixed() && branch.whole.map == nullptr)) continue;
    if (!branch.summaries || !branch.summaries->saw_all_finite()) dataset(branch).check_inputs();
    is_all_finite = branch.is_fixed();
  }
}

FOLDWISE_ENTRY Method LinearSearch::score(Scoreboard& board) {
  const ThreadBudget budget(thread_safe_ ? ThreadBudget::current() : 1);
  const bool suits_formula = folds_.is_leave_one_out() && !board.scores_training_rows();
  Method method = has_summaries_ ? Method::moments : Method::paths;

  std::vector<Indices> pending(paths_.size());  // These are the folds that each path has yet to solve.
  Indices tasks;                                // Each is a branch times the number of folds, plus a fold.
  double nanoseconds = 0;
  for (Index b = 0; b < std::ssize(branches_); ++b) {
    Branch& branch = at(branches_, b);
    Indices of_branch;
    for (const Index p : branch.paths) {
      const CandidatePath& path = at(paths_, p);
      Indices& own = at(pending, p) =
          suits_formula && path.leave_one_out ? score_by_formula(branch, path, board) : consecutive(folds_.count());
      if (std::ssize(own) < folds_.count()) method = Method::leverages;
      erase_where(own, [&](Index fold) { return !board.needs(fold); });
      board.count_fits((folds_.count() - std::ssize(own)) * std::ssize(path.candidates));
      nanoseconds += to_double(std::ssize(own)) * fold_nanoseconds(branch, path);
      of_branch.insert(of_branch.end(), own.begin(), own.end());
    }
    sort_distinct(of_branch);
    for (const Index fold : of_branch) tasks.push_back(b * folds_.count() + fold);
  }

  const std::vector<LinearFits> starts = solve_for_starts(nanoseconds);
  const Index threads = std::min(threads_for(std::ssize(tasks), nanoseconds), threads_within_memory());
  parallel_for(std::ssize(tasks), threads, [&](Index task, Index /*worker*/) {
    score_fold(at(branches_, at(tasks, task) / folds_.count()), at(tasks, task) % folds_.count(), pending, starts,
               board);
  });
  return method;
}

FOLDWISE_ENTRY void LinearSearch::with_training_set(Index candidate, Index fold,
                                                    Callback<void(TrainingSet&, const FittedFeatures&)> visit) {
  for (Branch& branch : branches_) {
    for (const Index p : branch.paths) {
      const Indices& candidates = at(paths_, p).candidates;
      if (std::find(candidates.begin(), candidates.end(), candidate) == candidates.end()) continue;
      return with_rows(branch, fold, [&](TrainingSet& set, const FittedFeatures& features, const SharedRows* /*rows*/) {
        visit(set, features);
      });
    }
  }
}

FOLDWISE_ENTRY FittedFeatures LinearSearch::fit_features(Branch& branch, Index fold) {
  if (branch.fitter == nullptr) return {};
  if (fold == all_rows || branch.is_fixed()) {
    FitRows rows(data_, &statistics_);
    if (branch.whole.map == nullptr) branch.whole = branch.fitter->fit({data_, rows});
    return branch.whole;
  }
  const bool subtracts =
      folds_.trains_on_rest(fold) && 2 * std::ssize(folds_.test(fold)) < data_.rows() && branch.whole.map != nullptr;
  FitRows rows([&] { return data_.weighted(folds_.train(fold)); }, fold, subtracts ? &statistics_ : nullptr,
               subtracts && statistics_.test_sets.empty() ? held_out(fold) : Indices());
  return branch.fitter->fit({data_, rows});
}

FOLDWISE_ENTRY void LinearSearch::with_rows(Branch& branch, Index fold, Visit visit) {
  const FittedFeatures features = fit_features(branch, fold);
  const Dataset data = data_.expanded(features.map.get());
  if (branch.summaries) {
    std::optional<std::vector<Combination>> combinations;
    if (branch.basis != nullptr) features.map->express(*branch.basis, 0, combinations.emplace());
    const FoldSummaries::Rows rows(*branch.summaries, fold, std::move(combinations));
    TrainingSet set(data, rows);
    return visit(set, features, &rows);
  }
  if (fold == all_rows) {
    if (std::exchange(branch_of_whole_, &branch) != &branch) whole_ = std::make_unique<TrainingSet>(data);
    return visit(*whole_, features, nullptr);
  }
  if (!branch.is_fixed() && branch.fitter->has_opaque_steps && fold == 0) data.check_inputs();
  TrainingSet set(data, folds_.train(fold));
  visit(set, features, nullptr);
}

FOLDWISE_ENTRY void LinearSearch::score_fold(Branch& branch, Index fold, const std::vector<Indices>& pending,
                                             const std::vector<LinearFits>& starts, Scoreboard& board) {
  const auto score_paths = [&](TrainingSet& set, const FittedFeatures& /*features*/, const SharedRows* rows) {
    const auto scores = [&](const LinearFits& fits, Side side) {
      return evaluate(fits, set.data(), folds_.rows(fold, side));
    };
    const auto squares = [&](const LinearFits& fits, Side side) {
      return rows != nullptr ? static_cast<const FoldSummaries::Rows*>(rows)->squared_errors(fits, set, side)
                             : std::vector<SquaredErrors>();
    };
    for (const Index p : branch.paths) {
      // A fold that lacks a level has other features, which the solution on all rows does not fit.
      const bool has_start = at(starts, p).size() > 0 && set.features() == dataset(branch).features();
      if (is_in(at(pending, p), fold))
        solve_and_score(at(paths_, p), set, fold, has_start ? &at(starts, p) : nullptr, board, scores, squares);
    }
  };
  if (branch.is_fixed() || !branch.fitter->has_opaque_steps) return with_rows(branch, fold, score_paths);
  Indices candidates;
  for (const Index p : branch.paths)
    candidates.insert(candidates.end(), at(paths_, p).candidates.begin(), at(paths_, p).candidates.end());
  board.attempt(fold, candidates, [&] { with_rows(branch, fold, score_paths); });
}

FOLDWISE_ENTRY std::vector<bool> LinearSearch::rows_that_change_features(const Branch& branch) const {
  std::vector<bool> changes(to_size(data_.rows()), !branch.is_fixed());
  if (branch.is_fixed() || branch.whole.map == nullptr) return changes;
  const Indices rows = data_.weighted(consecutive(data_.rows()));
  const Indices columns = consecutive(data_.x->cols());
  constexpr Index height = 256;
  Scratch scratch;
  for (Index first = 0; first < std::ssize(rows); first += height) {
    const IndexSpan some = slice(rows, first, height);
    const View block = scratch.block(std::ssize(some), std::ssize(columns));
    data_.x->read(some, columns, block);
    for (Index i = 0; i < block.rows; ++i)
      at(changes, at(some, i)) = branch.whole.map->depends_on([&](Index j) { return block(i, j); });
  }
  return changes;
}

FOLDWISE_ENTRY Indices LinearSearch::score_by_formula(Branch& branch, const CandidatePath& path, Scoreboard& board) {
  Indices unsettled = consecutive(folds_.count());
  const std::vector<bool> changes = rows_that_change_features(branch);
  if (std::find(changes.begin(), changes.end(), false) == changes.end()) return unsettled;
  if (!path.is_ridge && branch.whole.map != nullptr && !branch.whole.map->mean_fills().empty()) return unsettled;

  const Indices fold_of_row = places_of(folds_.tested());
  Indices settled(fold_of_row.size(), 0);  // The number of candidates, by fold.
  const auto deliver = [&](IndexSpan rows, Index first, const MatrixXd& predictions) {
    const Index count = predictions.rows() / data_.targets();
    const auto is_row = [&](Index row) { return row >= 0 && row < data_.rows(); };
    if (predictions.cols() != std::ssize(rows) || count * data_.targets() != predictions.rows() || first < 0 ||
        first + count > std::ssize(path.values) || !std::all_of(rows.begin(), rows.end(), is_row)) {
      reject(data_.caller, "leave_one_out delivered ", predictions.rows(), " x ", predictions.cols(),
             " predictions from alpha ", first, " for ", rows.size(),
             " rows; it needs a column for each of some rows of X, and a row for each target at some of the ",
             path.values.size(), " alphas");
    }
    const IndexSpan candidates = slice(path.candidates, first, count);
    VectorXd scratch(predictions.rows());
    for (Index i = 0; i < predictions.cols(); ++i) {
      if (at(changes, at(rows, i)) || !all_finite(&predictions(0, i), predictions.rows())) continue;
      board.record_row(at(fold_of_row, at(rows, i)), candidates, &predictions(0, i), scratch.data());
      at(settled, at(fold_of_row, at(rows, i))) += std::ssize(candidates);
    }
  };
  with_rows(branch, all_rows, [&](TrainingSet& set, const FittedFeatures& /*features*/, const SharedRows* /*rows*/) {
    path.apply_map(set);
    if (set.rows() > 2) path.leave_one_out({set, path.values, path.fit_map ? &path.fit_map : nullptr, deliver});
  });
  erase_where(unsettled, [&](Index fold) { return at(settled, fold) == std::ssize(path.candidates); });
  return unsettled;
}

FOLDWISE_ENTRY std::vector<LinearFits> LinearSearch::solve_for_starts(double nanoseconds) const {
  std::vector<LinearFits> starts(paths_.size());
  std::vector<std::pair<const Branch*, Index>> chosen;
  for (const Branch& branch : branches_) {
    if (folds_.count() < 3 || (branch.fitter != nullptr && branch.whole.map == nullptr)) continue;
    for (const Index p : branch.paths) {
      if (at(paths_, p).may_start_from_all_rows && at(paths_, p).values.back() != 0) chosen.emplace_back(&branch, p);
    }
  }
  const Index count = std::ssize(chosen);
  parallel_for(count, threads_for(count, nanoseconds / to_double(folds_.count())), [&](Index task, Index /*worker*/) {
    const auto [branch, p] = at(chosen, task);
    const CandidatePath& path = at(paths_, p);
    TrainingSet set(dataset(*branch));
    path.apply_map(set);
    try {
      at(starts, p) = before_map(path.solve(set, path.values, {Digits::enough_to_score}), set.map());
    } catch (const ConvergenceError&) {  // NOLINT(bugprone-empty-catch): the folds will show which values fail
    }
  });
  return starts;
}

FOLDWISE_ENTRY double LinearSearch::fold_nanoseconds(const Branch& branch, const CandidatePath& path) const {
  const double p = to_double(dataset(branch).features());
  const double n = to_double(most_training_rows_);
  const double values = to_double(std::ssize(path.values));
  const double rows_read = branch.summaries ? to_double(std::ssize(folds_.test(0))) : n;
  if (path.iterates_over_rows) return values * (1e4 + 4 * n * (p + 10));
  return 2000 + 200 * values + p * (rows_read + std::min(n, p) * (p + values)) / 4;
}

FOLDWISE_ENTRY Index LinearSearch::threads_within_memory() const {
  const bool from_moments = has_summaries_;
  const Dataset widest = dataset(branches_.front());
  if (widest.is_banded() && !suits_moments(widest, most_training_rows_)) return folds_.count();
  if (data_.is_sparse() && !from_moments) {
    const double matrix = 12 * to_double(data_.nonzeros());
    if (matrix < 12e6) return folds_.count();
    return std::max<Index>(1, static_cast<Index>(3 * matrix / (matrix + bytes_of(60, data_.features()))));
  }
  Index longest_path = 0;
  for (const CandidatePath& path : paths_) longest_path = std::max(longest_path, std::ssize(path.values));
  const Index side = std::min(widest.features(), most_training_rows_);
  const Index width = side + data_.targets();
  const double squares = bytes_of(data_.targets() > 1 && !from_moments ? side : width, width);
  const double fold = 8 * squares + 3 * bytes_of(most_training_rows_, data_.targets()) +
                      2 * batch_size_and_bytes(widest, from_moments, longest_path).second;
  return static_cast<Index>(std::clamp(static_cast<double>(data_.memory_limit) / fold, 1.0, 1e6));
}

}  // namespace foldwise::detail
