#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/search/fold_summaries.hpp>
#include <foldwise/detail/search/linear_search.hpp>

namespace foldwise::detail {

/// Whether the features of `narrow` are the leading ones of `wide`, which has at least as many.
inline bool starts_with_features(const Dataset& wide, const Dataset& narrow) {
  if (narrow.feature_map == nullptr) return wide.shows_all_inputs();
  if (wide.feature_map == nullptr) return narrow.feature_map->leading_inputs() == narrow.features();
  return wide.feature_map->starts_with(*narrow.feature_map);
}

FOLDWISE_ENTRY void LinearSearch::summarise() {
  VectorXd widths(std::ssize(paths_));
  for (Index p = 0; p < widths.size(); ++p) widths[p] = to_double(dataset(p).features());
  widest_first_ = descending_order(as_span(widths));
  for (Index fold = 0; fold < folds_.count(); ++fold)
    most_training_rows_ = std::max(most_training_rows_, folds_.train_size(fold));
  summaries_.resize(paths_.size());
  for (const Index p : widest_first_) {
    if (at(paths_, p).iterates_over_rows || !suits_moments(dataset(p), most_training_rows_)) continue;
    for (const Index wider : widest_first_) {
      if (!at(summaries_, p) && at(summaries_, wider) && starts_with_features(dataset(wider), dataset(p)))
        at(summaries_, p) = at(summaries_, wider);
    }
    if (!at(summaries_, p)) at(summaries_, p) = FoldSummaries::of(dataset(p), folds_);
    if (first_summaries_ == nullptr) first_summaries_ = at(summaries_, p).get();
  }
  if (first_summaries_ == nullptr || !first_summaries_->saw_all_finite()) data_.x->check(data_.caller);
}

FOLDWISE_ENTRY Method LinearSearch::score(Scoreboard& board) {
  const ThreadBudget budget(thread_safe_ ? ThreadBudget::current() : 1);
  const bool suits_formula = folds_.is_leave_one_out() && !board.scores_training_rows();
  Method method = first_summaries_ != nullptr ? Method::moments : Method::paths;
  Indices tasks;  // Each is a path times the number of folds, plus a fold.
  double nanoseconds = 0;
  for (const Index p : widest_first_) {
    Indices pending =
        suits_formula && at(paths_, p).leave_one_out ? score_by_formula(p, board) : consecutive(folds_.count());
    if (std::ssize(pending) < folds_.count()) method = Method::leverages;
    erase_where(pending, [&](Index fold) { return !board.needs(fold); });
    board.count_fits((folds_.count() - std::ssize(pending)) * std::ssize(at(paths_, p).candidates));
    nanoseconds += to_double(std::ssize(pending)) * fold_nanoseconds(p);
    for (const Index fold : pending) tasks.push_back(p * folds_.count() + fold);
  }
  const std::vector<LinearFits> starts = solve_for_starts(nanoseconds);
  const Index threads = std::min(threads_for(std::ssize(tasks), nanoseconds), threads_within_memory());
  parallel_for(std::ssize(tasks), threads, [&](Index task, Index /*worker*/) {
    const Index p = at(tasks, task) / folds_.count();
    score_fold(p, at(tasks, task) % folds_.count(), at(starts, p).size() > 0 ? &at(starts, p) : nullptr, board);
  });
  return method;
}

FOLDWISE_ENTRY void LinearSearch::with_training_set(Index candidate, Index fold, Callback<void(TrainingSet&)> visit) {
  Index p = 0;
  while (std::count(at(paths_, p).candidates.begin(), at(paths_, p).candidates.end(), candidate) == 0) ++p;
  with_rows(p, fold, [&](TrainingSet& set, const SharedRows* /*rows*/) { visit(set); });
}

FOLDWISE_ENTRY void LinearSearch::with_rows(Index path, Index fold,
                                            Callback<void(TrainingSet&, const SharedRows*)> visit) {
  if (at(summaries_, path)) {
    const FoldSummaries::Rows rows(*at(summaries_, path), fold);
    TrainingSet set(dataset(path), rows);
    return visit(set, &rows);
  }
  if (fold == all_rows) {
    if (std::exchange(path_of_whole_, path) != path) whole_ = std::make_unique<TrainingSet>(dataset(path));
    return visit(*whole_, nullptr);
  }
  TrainingSet set(dataset(path), folds_.train(fold));
  visit(set, nullptr);
}

FOLDWISE_ENTRY void LinearSearch::score_fold(Index path, Index fold, const LinearFits* start, Scoreboard& board) {
  with_rows(path, fold, [&](TrainingSet& set, const SharedRows* rows) {
    const auto scores = [&](const LinearFits& fits, Side side) {
      return evaluate(fits, set.data(), folds_.rows(fold, side));
    };
    const auto squares = [&](const LinearFits& fits, Side side) {
      return rows != nullptr ? static_cast<const FoldSummaries::Rows*>(rows)->squared_errors(fits, set, side)
                             : std::vector<SquaredErrors>();
    };
    solve_and_score(at(paths_, path), set, fold, start, board, scores, squares);
  });
}

FOLDWISE_ENTRY Indices LinearSearch::score_by_formula(Index index, Scoreboard& board) {
  const CandidatePath& path = at(paths_, index);
  const Indices fold_of_row = places_of(folds_.tested());
  Indices settled(fold_of_row.size(), 0);  // The number of candidates, by fold.
  const auto deliver = [&](IndexSpan rows, Index first, const MatrixXd& predictions) {
    const IndexSpan candidates = slice(path.candidates, first, predictions.rows() / data_.targets());
    VectorXd scratch(predictions.rows());
    for (Index i = 0; i < predictions.cols(); ++i) {
      if (!all_finite(&predictions(0, i), predictions.rows())) continue;
      board.record_row(at(fold_of_row, at(rows, i)), candidates, &predictions(0, i), scratch.data());
      at(settled, at(fold_of_row, at(rows, i))) += std::ssize(candidates);
    }
  };
  with_rows(index, all_rows, [&](TrainingSet& set, const SharedRows* /*rows*/) {
    path.apply_map(set);
    if (set.rows() > 2) path.leave_one_out({set, path.values, path.fit_map ? &path.fit_map : nullptr, deliver});
  });
  Indices unsettled = consecutive(folds_.count());
  erase_where(unsettled, [&](Index fold) { return at(settled, fold) == std::ssize(path.candidates); });
  return unsettled;
}

FOLDWISE_ENTRY std::vector<LinearFits> LinearSearch::solve_for_starts(double nanoseconds) const {
  std::vector<LinearFits> starts(paths_.size());
  Indices chosen = consecutive(folds_.count() < 3 ? 0 : std::ssize(paths_));
  erase_where(chosen,
              [&](Index p) { return !at(paths_, p).may_start_from_all_rows || at(paths_, p).values.back() == 0; });
  const Index count = std::ssize(chosen);
  parallel_for(count, threads_for(count, nanoseconds / to_double(folds_.count())), [&](Index task, Index /*worker*/) {
    const CandidatePath& path = at(paths_, at(chosen, task));
    TrainingSet set(path.expand(data_));
    path.apply_map(set);
    try {
      at(starts, at(chosen, task)) = before_map(path.solve(set, path.values, {Digits::enough_to_score}), set.map());
    } catch (const ConvergenceError&) {  // NOLINT(bugprone-empty-catch): the folds will show which values fail
    }
  });
  return starts;
}

FOLDWISE_ENTRY double LinearSearch::fold_nanoseconds(Index path) const {
  const double p = to_double(dataset(path).features());
  const double n = to_double(most_training_rows_);
  const double values = to_double(std::ssize(at(paths_, path).values));
  const double rows_read = at(summaries_, path) ? to_double(std::ssize(folds_.test(0))) : n;
  if (at(paths_, path).iterates_over_rows) return values * (1e4 + 4 * n * (p + 10));
  return 2000 + 200 * values + p * (rows_read + std::min(n, p) * (p + values)) / 4;
}

FOLDWISE_ENTRY Index LinearSearch::threads_within_memory() const {
  const bool from_moments = first_summaries_ != nullptr;
  if (data_.sparse() != nullptr && !from_moments) {
    const double matrix = 12 * to_double(data_.sparse()->nonzeros());
    if (matrix < 12e6) return folds_.count();
    return std::max<Index>(1, static_cast<Index>(3 * matrix / (matrix + bytes_of(60, data_.features()))));
  }
  Index longest_path = 0;
  for (const CandidatePath& path : paths_) longest_path = std::max(longest_path, std::ssize(path.values));
  const Dataset widest = dataset(widest_first_.front());
  const Index side = std::min(widest.features(), most_training_rows_);
  const Index width = side + data_.targets();
  const double squares = bytes_of(data_.targets() > 1 && !from_moments ? side : width, width);
  const double fold = 8 * squares + 3 * bytes_of(most_training_rows_, data_.targets()) +
                      2 * batch_size_and_bytes(widest, from_moments, longest_path).second;
  return static_cast<Index>(std::clamp(static_cast<double>(data_.memory_limit) / fold, 1.0, 1e6));
}

}  // namespace foldwise::detail
