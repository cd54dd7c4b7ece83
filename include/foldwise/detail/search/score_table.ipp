#include <foldwise/detail/search/score_table.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY FoldSpread spread_over_folds(ConstView scores, const VectorXd& weights) {
  const auto average = [&](const auto& term) { return weighted_sum(scores.cols, &weights, term) / sum_of(weights); };
  FoldSpread spread{.mean = average([&](Index fold) { return scores(0, fold); })};
  for (const double weight : as_span(weights)) spread.folds += weight > 0 ? 1 : 0;
  const double variance = average([&](Index fold) { return square(scores(0, fold) - spread.mean); });
  spread.standard_error = std::sqrt(variance / std::max(1.0, to_double(spread.folds - 1)));
  spread.deviation = spread.standard_error * std::sqrt(to_double(spread.folds));
  return spread;
}

FOLDWISE_ENTRY Index choose_candidate(const VectorXd& losses, Selection selection,
                                      Callback<bool(double, double)> is_within, Callback<bool(Index, Index)> is_simpler,
                                      Callback<double(Index)> standard_error) {
  const auto simplest_within = [&](double bound) {
    Index chosen = -1;
    for (Index c = 0; c < losses.size(); ++c) {
      if (is_within(losses[c], bound) && (chosen < 0 || is_simpler(c, chosen))) chosen = c;
    }
    return chosen;
  };
  const double least = least_of(losses);
  const Index best = simplest_within(least);
  return selection == Selection::best ? best : simplest_within(least + standard_error(best));
}

FOLDWISE_ENTRY void Failure::raise(std::string_view caller, std::string_view context) const {
  if (is_convergence) throw ConvergenceError(context.empty() ? reason : join({caller, ": ", context, reason}));
  reject(caller, context, reason);
}

FOLDWISE_ENTRY std::string left_out_note(IndexSpan folds) {
  if (folds.empty()) return "";
  std::string list;
  for (const Index fold : slice(folds, 0, 10)) list += join({list.empty() ? "" : ", ", fold});
  return join({"Left out, because the training rows have only one class: fold", folds.size() > 1 ? "s " : " ", list,
               folds.size() > 10 ? join({" and ", folds.size() - 10, " more"}) : "", ".\n"});
}

FOLDWISE_ENTRY ScoreTable ScoreTable::of(MetricTraits metric, MatrixXd scores, VectorXd fold_weights,
                                         Outcomes outcomes) {
  ScoreTable table;
  table.metric_ = std::move(metric);
  table.scores_ = std::move(scores);
  table.fold_weights_ = std::move(fold_weights);
  table.outcomes_ = std::move(outcomes);
  table.average();
  return table;
}

FOLDWISE_ENTRY const Failure& ScoreTable::failure(Index candidate) const {
  if (candidate < 0 || candidate >= scores_.rows())
    reject("SearchResult", "there is no candidate ", candidate, " among ", scores_.rows());
  return at(outcomes_.failures, candidate);
}

FOLDWISE_ENTRY double ScoreTable::standard_error(std::string_view caller, Index candidate) const {
  const FoldSpread own = spread(candidate);
  if (own.folds < 2)
    reject(caller, "a standard error needs the scores of two folds or more, but there is ",
           metric_.is_pooled ? "one pooled score" : "one");
  return own.standard_error;
}

FOLDWISE_ENTRY Index ScoreTable::choose(std::string_view caller, Selection selection,
                                        Callback<bool(Index, Index)> is_simpler) const {
  VectorXd losses(means_.size());
  for (Index c = 0; c < losses.size(); ++c) losses[c] = loss(c);
  if (least_of(losses) == infinity) failure(0).raise(caller, "every candidate failed; the first because ");
  // Different routes to the same model may differ by this much, which is a tie.
  const double rounding = 1e-13 * std::abs(least_of(losses));
  return choose_candidate(
      losses, selection, [=](double own, double bound) { return own <= bound + rounding; }, is_simpler,
      [&](Index best) { return standard_error(caller, best); });
}

FOLDWISE_ENTRY void ScoreTable::keep_candidates(Index count) {
  scores_ = to_matrix(view(scores_).row_range(0, count));
  means_ = to_matrix(view(means_).row_range(0, count));
  outcomes_.failures.resize(to_size(count));
}

FOLDWISE_ENTRY void ScoreTable::average() {
  // Under leave-one-out there are as many folds as rows, so the sums are worth sharing among threads.
  constexpr Index chunk = 4096;
  const auto add_folds = [&](Index index, View sum, Scratch& /*scratch*/) {
    for (Index fold = index * chunk; fold < std::min<Index>(scores_.cols(), (index + 1) * chunk); ++fold) {
      if (fold_weights_[fold] > 0) add_scaled(sum.data, fold_weights_[fold], &scores_(0, fold), sum.rows);
    }
  };
  means_ = sum_chunks(scores_.rows(), 1, divide_up(scores_.cols(), chunk), to_double(scores_.size()), add_folds);
  const double total = sum_of(fold_weights_);
  for (Index c = 0; c < means_.size(); ++c) {
    means_[c] /= total;
    if (is_finite(means_[c]) && !failure(c)) continue;
    Index fold = 0;
    while (fold + 1 < scores_.cols() && (fold_weights_[fold] == 0 || is_finite(scores_(c, fold)))) ++fold;
    if (!failure(c)) at(outcomes_.failures, c) = {fold, join({"the score in fold ", fold, " is ", scores_(c, fold)})};
    means_[c] = not_a_number;
    for (fold = 0; fold < scores_.cols(); ++fold) scores_(c, fold) = not_a_number;
  }
}

}  // namespace foldwise::detail
