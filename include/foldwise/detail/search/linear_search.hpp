#pragma once

#include <foldwise/detail/search/candidate_path.hpp>
#include <foldwise/detail/search/fold_summaries.hpp>
#include <foldwise/detail/search/residual_squares.hpp>
#include <foldwise/selection/options.hpp>

namespace foldwise::detail {

/// Cross-validates linear chains straight from the caller's X. Families whose features are the leading columns of
/// another's, such as the lower degrees of a polynomial, share its pass over the data.
class LinearSearch {
 public:
  /// The dataset and the folds must outlive the search.
  LinearSearch(const Dataset& data, const Folds& folds, std::vector<CandidatePath> families, bool thread_safe)
      : data_(data),
        folds_(folds),
        families_(std::move(families)),
        shared_(families_.size(), nullptr),
        thread_safe_(thread_safe) {
    VectorXd widths(std::ssize(families_));
    for (Index f = 0; f < widths.size(); ++f) widths[f] = to_double(dataset(f).features());
    widest_first_ = descending_order(as_span(widths));
    for (Index fold = 0; fold < folds.count(); ++fold)
      most_training_rows_ = std::max(most_training_rows_, folds.train_size(fold));
    for (const Index f : widest_first_) share_summaries(f);
    if (summaries_.empty() || !summaries_.front()->saw_all_finite()) data.x->check(data.caller);
  }

  Method run(Recorder& recorder) const {
    const ThreadBudget budget(thread_safe_ ? ThreadBudget::current() : 1);
    const bool suits_formula = folds_.is_leave_one_out() && !recorder.any_scores_training_rows();
    std::vector<Indices> pending(families_.size());
    double nanoseconds = 0;
    bool used_formula = false;
    for (const Index f : widest_first_) {
      at(pending, f) =
          suits_formula && at(families_, f).leave_one_out ? leave_one_out(f, recorder) : consecutive(folds_.count());
      used_formula = used_formula || std::ssize(at(pending, f)) < folds_.count();
      std::erase_if(at(pending, f), [&](Index fold) { return !recorder.needs(fold); });
      data_.count_fits((folds_.count() - std::ssize(at(pending, f))) * std::ssize(at(families_, f).candidates));
      nanoseconds += to_double(std::ssize(at(pending, f))) * fold_nanoseconds(f);
    }
    std::vector<std::pair<Index, Index>> tasks;
    for (const Index f : widest_first_) {
      for (const Index fold : at(pending, f)) tasks.emplace_back(f, fold);
    }
    const std::vector<std::optional<LinearFits>> hints = solve_for_hints(nanoseconds);
    const Index threads = std::min(threads_for(std::ssize(tasks), nanoseconds), threads_within_memory());
    parallel_for(std::ssize(tasks), threads, [&](Index task, Index /*worker*/) {
      const auto [f, fold] = at(tasks, task);
      recorder.attempt(fold, [&, family = f, own = fold] { score_fold(family, own, at(hints, family), recorder); });
      data_.count_fits(std::ssize(at(families_, f).candidates));
    });
    if (used_formula) return Method::leverages;
    return summaries_.empty() ? Method::paths : Method::moments;
  }

  /// Calls `visit` with a candidate's training rows for a fold, or for `FoldSummaries::all_rows`.
  void with_candidate_rows(Index candidate, Index fold, Callback<void(TrainingSet&)> visit) const {
    const auto family = std::find_if(families_.begin(), families_.end(), [&](const CandidatePath& some) {
      return std::find(some.candidates.begin(), some.candidates.end(), candidate) != some.candidates.end();
    });
    with_rows(family - families_.begin(), fold,
              [&](TrainingSet& set, const FoldSummaries::Rows* /*rows*/) { visit(set); });
  }

 private:
  [[nodiscard]] Dataset dataset(Index family) const { return at(families_, family).expand(data_); }

  void share_summaries(Index family) {
    if (at(families_, family).iterates_over_rows || !suits_moments(dataset(family), most_training_rows_)) return;
    const std::optional<Monomials>& own = at(families_, family).monomials;
    for (const Index other : widest_first_) {
      const std::optional<Monomials>& wider = at(families_, other).monomials;
      if (at(shared_, other) == nullptr || (own && wider && !wider->starts_with(*own))) continue;
      at(shared_, family) = at(shared_, other);
      return;
    }
    if (auto summaries = FoldSummaries::of(dataset(family), folds_))
      at(shared_, family) = summaries_.emplace_back(std::move(summaries)).get();
  }

  void with_rows(Index family, Index fold, Callback<void(TrainingSet&, const FoldSummaries::Rows*)> visit) const {
    if (at(shared_, family) != nullptr) {
      const FoldSummaries::Rows rows(*at(shared_, family), fold);
      TrainingSet set(dataset(family), rows);
      return visit(set, &rows);
    }
    if (fold == FoldSummaries::all_rows) {
      if (whole_family_ != family) whole_.emplace(dataset(family));
      whole_family_ = family;
      return visit(whole_.value(), nullptr);
    }
    TrainingSet set(dataset(family), folds_.train(fold));
    visit(set, nullptr);
  }

  [[nodiscard]] double fold_nanoseconds(Index family) const {
    const double p = to_double(dataset(family).features());
    const double n = to_double(most_training_rows_);
    const double alphas = to_double(std::ssize(at(families_, family).alphas));
    const double rows_read = at(shared_, family) != nullptr ? to_double(std::ssize(folds_.test(0))) : n;
    if (at(families_, family).iterates_over_rows) return alphas * (1e4 + 4 * n * (p + 10));
    return 2000 + 200 * alphas + p * (rows_read + std::min(n, p) * (p + alphas)) / 4;
  }

  [[nodiscard]] Index most_alphas() const {
    Index most = 0;
    for (const CandidatePath& family : families_) most = std::max(most, std::ssize(family.alphas));
    return most;
  }

  /// Each fold in progress holds a few square matrices or, if X is sparse, a copy of its rows and dozens of values per
  /// feature. For a large sparse X, that is held to three times the matrix; further cores work inside the folds.
  [[nodiscard]] Index threads_within_memory() const {
    const Index side = std::min(dataset(widest_first_.front()).features(), most_training_rows_);
    if (data_.sparse() != nullptr && summaries_.empty()) {
      const double matrix = 12 * to_double(data_.sparse()->nonzeros());
      if (matrix < 12e6) return folds_.count();
      return std::max<Index>(1, static_cast<Index>(3 * matrix / (matrix + bytes_of(60, data_.features()))));
    }
    const Index width = side + data_.targets();
    const double squares = data_.targets() > 1 && summaries_.empty() ? bytes_of(side, width) : bytes_of(width, width);
    const double fold = 8 * squares + 3 * bytes_of(most_training_rows_, data_.targets());
    const double solutions =
        CandidatePath::batch_bytes(dataset(widest_first_.front()), !summaries_.empty(), most_alphas());
    return static_cast<Index>(std::clamp(static_cast<double>(data_.memory_limit) / (fold + 2 * solutions), 1.0, 1e6));
  }

  /// Each iterative family's path on all rows, from which its folds start. A start changes the time that a fold takes,
  /// but not the minimum that it reaches.
  [[nodiscard]] std::vector<std::optional<LinearFits>> solve_for_hints(double nanoseconds) const {
    std::vector<std::optional<LinearFits>> hints(families_.size());
    if (folds_.count() < 3 || std::ranges::none_of(families_, &CandidatePath::takes_hint)) return hints;
    const Index count = std::ssize(families_);
    parallel_for(count, threads_for(count, nanoseconds / to_double(folds_.count())), [&](Index f, Index /*worker*/) {
      if (!at(families_, f).takes_hint || at(families_, f).alphas.back() == 0) return;
      TrainingSet set(dataset(f));
      set.mark_as_fold();
      at(families_, f).apply_map(set);
      try {
        at(hints, f) = before_map(at(families_, f).solve(set, at(families_, f).alphas), set.map());
      } catch (const ConvergenceError&) {
        at(hints, f).reset();  // the folds will say which alphas fail
      }
    });
    return hints;
  }

  void score_fold(Index family, Index fold, const std::optional<LinearFits>& hint, Recorder& recorder) const {
    with_rows(family, fold, [&](TrainingSet& set, const FoldSummaries::Rows* rows) {
      if (hint) set.set_hint(&*hint);
      const auto record = [&](IndexSpan candidates, const LinearFits& fits) {
        for (Recorder* each : recorder.all()) {
          if (!each->takes(fold)) continue;
          const Indices unscored = rows != nullptr && each->takes_squares()
                                       ? record_squares(candidates, fits, set, *rows, fold, *each)
                                       : consecutive(std::ssize(candidates));
          if (!unscored.empty())
            record_predictions(candidates, fits, unscored, set.data(), each->scored_rows(fold), fold, *each);
        }
      };
      at(families_, family).solve_fold(set, fold, std::bind_front(&Recorder::fail, &recorder), record);
    });
  }

  /// Scores from summaries where that is cheap and accurate. Returns the positions of the other candidates.
  Indices record_squares(IndexSpan candidates, const LinearFits& fits, const TrainingSet& set,
                         const FoldSummaries::Rows& rows, Index fold, Recorder& recorder) const {
    const Index p = set.features();
    const bool on_training = recorder.side() == Side::training;
    Indices unscored = consecutive(std::ssize(candidates));
    if (!on_training && !(rows.owner().has_test_moments() && 4 * std::ssize(folds_.test(fold)) > p)) return unscored;
    MomentSummary moments = on_training ? set.raw_moments() : rows.owner().test_moments(fold, p);
    ResidualSquares squares(fits, moments, p);
    squares.use_moments(std::move(moments.scatter.values));
    if (rows.used_factor())
      squares.use_factor((on_training ? set.raw_factor() : rows.owner().test_factor(fold, p)).scatter.values);
    std::erase_if(unscored, [&](Index k) {
      if (!squares.of(k).empty()) recorder.record_squares(at(candidates, k), fold, squares.of(k));
      return !squares.of(k).empty();
    });
    return unscored;
  }

  /// Returns the folds that the formula did not settle.
  Indices leave_one_out(Index index, Recorder& recorder) const {
    const CandidatePath& family = at(families_, index);
    Indices fold_of_row(to_size(data_.rows()));
    for (Index fold = 0; fold < folds_.count(); ++fold) at(fold_of_row, folds_.test(fold).front()) = fold;
    Indices settled(fold_of_row.size(), 0);
    const auto deliver = [&](IndexSpan rows, Index first_alpha, ConstView predictions) {
      const IndexSpan candidates = slice(family.candidates, first_alpha, predictions.rows / data_.targets());
      VectorXd scratch(predictions.rows);
      for (Index i = 0; i < predictions.cols; ++i) {
        const Index fold = at(fold_of_row, at(rows, i));
        if (!all_finite(predictions.column(i), predictions.rows)) continue;
        for (Recorder* each : recorder.all()) {
          if (each->takes(fold)) each->record_row(candidates, fold, predictions.column(i), scratch.data());
        }
        at(settled, fold) += std::ssize(candidates);
      }
    };
    with_rows(index, FoldSummaries::all_rows, [&](TrainingSet& set, const FoldSummaries::Rows* /*rows*/) {
      const Callback<AffineMap(const ColumnSummary&)> fit_map = family.fit_map;
      family.apply_map(set);
      if (set.rows() > 2) family.leave_one_out({set, family.alphas, family.fit_map ? &fit_map : nullptr, deliver});
    });
    Indices unsettled = consecutive(folds_.count());
    std::erase_if(unsettled, [&](Index fold) { return at(settled, fold) == std::ssize(family.candidates); });
    return unsettled;
  }

  const Dataset& data_;
  const Folds& folds_;
  std::vector<CandidatePath> families_;
  Indices widest_first_;
  Index most_training_rows_ = 0;
  std::vector<std::unique_ptr<FoldSummaries>> summaries_;
  std::vector<const FoldSummaries*> shared_;  ///< By family; null if it shares nothing.
  bool thread_safe_;
  // The latest set of all rows, so that a refit reuses what a leave-one-out formula computed from it.
  mutable std::optional<TrainingSet> whole_;
  mutable Index whole_family_ = -1;
};

}  // namespace foldwise::detail
