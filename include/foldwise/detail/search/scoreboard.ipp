#include <foldwise/detail/search/metric_checks.hpp>
#include <foldwise/detail/search/scoreboard.hpp>
#include <foldwise/detail/search/sheets.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Scoreboard::Scoreboard(const Dataset& data, const Folds& folds, Index candidates)
    : data_(data), folds_(folds), outcomes_{std::vector<Failure>(to_size(candidates))} {}

FOLDWISE_ENTRY Scoreboard::~Scoreboard() {}  // NOLINT(modernize-use-equals-default): that would be inline already

FOLDWISE_ENTRY void Scoreboard::add(const Scorer& scorer, Side side) {
  const MetricTraits& metric = scorer.traits();
  if (data_.weights != nullptr && !metric.takes_weights)
    reject(data_.caller, "weights were given, but the metric cannot be called as metric(y, predictions, weights)");
  if (data_.weights != nullptr && sum_of(data_.weights_of(folds_.tested())) == 0)
    reject(data_.caller, "the weights of all test rows are zero");
  const Index candidates = std::ssize(outcomes_.failures);
  // Training rows are never pooled, since they belong to several folds.
  if (metric.is_pooled && side == Side::test) {
    if (metric.ranks_rows) check_folds_can_rank(data_, folds_, metric.name);
    return add(std::make_unique<PredictionSheet>(data_, folds_, candidates, &scorer));
  }
  VectorXd fold_weights = filled(folds_.count(), 1);
  for (Index fold = 0; fold < folds_.count(); ++fold) {
    const IndexSpan test = folds_.test(fold);
    check_fold_size(data_.caller, metric, folds_.size(fold, side));
    if (data_.weights != nullptr)
      fold_weights[fold] = weighted_sum(std::ssize(test), nullptr, [&](Index i) { return data_.weight(at(test, i)); }) /
                           to_double(std::ssize(test));
  }
  add(std::make_unique<FoldScoreSheet>(data_, folds_, candidates, scorer, side, std::move(fold_weights)));
}

FOLDWISE_ENTRY void Scoreboard::add(std::unique_ptr<Sheet> sheet) { sheets_.push_back(std::move(sheet)); }

FOLDWISE_ENTRY void Scoreboard::keep_predictions() {
  add(std::make_unique<PredictionSheet>(data_, folds_, 1, nullptr));
}

FOLDWISE_ENTRY bool Scoreboard::needs(Index fold) const {
  return std::any_of(sheets_.begin(), sheets_.end(), [=](const auto& sheet) { return sheet->takes(fold); });
}

FOLDWISE_ENTRY bool Scoreboard::needs_probabilities() const {
  return std::any_of(sheets_.begin(), sheets_.end(),
                     [](const auto& sheet) { return sheet->probability_classes() != nullptr; });
}

FOLDWISE_ENTRY bool Scoreboard::scores_training_rows() const {
  return std::any_of(sheets_.begin(), sheets_.end(), [](const auto& sheet) { return sheet->side() == Side::training; });
}

FOLDWISE_ENTRY void Scoreboard::attempt(Index fold, IndexSpan candidates, Callback<void()> fit_and_record) {
  try {
    fit_and_record();
  } catch (const ConvergenceError& error) {
    for (const Index candidate : candidates) fail(candidate, {fold, error.what(), true});
  } catch (const TooFewClasses& error) {
    const std::scoped_lock lock(mutex_);
    LeftOutFolds& left_out = outcomes_.left_out;
    if (!left_out.contains(fold)) left_out.folds.insert(left_out.folds.begin() + place_in(left_out.folds, fold), fold);
    if (left_out.folds.front() == fold) left_out.reason = error.what();
  }
}

FOLDWISE_ENTRY void Scoreboard::record(Index fold, IndexSpan candidates, Index scores_each, Outputs outputs,
                                       Squares squares) {
  for (const auto& sheet : sheets_) {
    if (!sheet->takes(fold)) continue;
    Indices unscored = consecutive(std::ssize(candidates));
    const std::vector<SquaredErrors> sums =
        sheet->takes_squares() ? squares(sheet->side()) : std::vector<SquaredErrors>();
    erase_where(unscored, [&](Index k) {
      return !sums.empty() &&
             sheet->record_squares(at(candidates, k), fold, {&at(sums, k * data_.targets()), to_size(data_.targets())});
    });
    // A dozen candidates keep the product efficient, and more are taken while their predictions stay small.
    const double bytes = bytes_of(folds_.size(fold, sheet->side()), scores_each);
    const double affordable = static_cast<double>(data_.memory_limit) / 16 / bytes;
    const auto at_once = static_cast<Index>(std::max(1.0, std::min(std::max(12.0, 0x1p25 / bytes), affordable)));
    for (Index first = 0; first < std::ssize(unscored); first += at_once) {
      const IndexSpan positions = slice(unscored, first, at_once);
      const MatrixXd values = outputs(positions, sheet->side(), sheet->probability_classes());
      Indices numbers = select(candidates, positions);
      for (Index k = 0; k < std::ssize(numbers); ++k) {
        if (all_finite(&values(0, k * sheet->width()), values.rows() * sheet->width())) continue;
        fail(std::exchange(at(numbers, k), -1), {fold, join({"a prediction in fold ", fold, " is not finite"})});
      }
      sheet->record(numbers, fold, values);
    }
  }
}

FOLDWISE_ENTRY void Scoreboard::record(Index fold, Index candidate, Callback<MatrixXd(Side, const Classes*)> outputs) {
  record(
      fold, {&candidate, 1}, data_.targets(),
      [&](IndexSpan /*positions*/, Side side, const Classes* classes) { return outputs(side, classes); },
      [](Side /*side*/) { return std::vector<SquaredErrors>(); });
}

FOLDWISE_ENTRY void Scoreboard::record_row(Index fold, IndexSpan candidates, const double* predictions,
                                           double* scratch) {
  for (const auto& sheet : sheets_) {
    if (sheet->takes(fold)) sheet->record_row(candidates, fold, predictions, scratch);
  }
}

FOLDWISE_ENTRY std::vector<ScoreTable> Scoreboard::take_tables(Method method) {
  outcomes_.method = method;
  std::vector<ScoreTable> tables;
  tables.reserve(sheets_.size());
  for (const auto& sheet : sheets_) tables.push_back(sheet->take_table(outcomes_));
  return tables;
}

FOLDWISE_ENTRY FoldPredictions Scoreboard::take_predictions() {
  if (outcomes_.failures.front()) outcomes_.failures.front().raise(data_.caller);
  return static_cast<PredictionSheet&>(*sheets_.front()).take_predictions(outcomes_.left_out);
}

FOLDWISE_ENTRY void Scoreboard::fail(Index candidate, const Failure& failure) {
  const std::scoped_lock lock(mutex_);
  Failure& known = at(outcomes_.failures, candidate);
  if (!known || failure.fold < known.fold) known = failure;
}

FOLDWISE_ENTRY MatrixXd among_all_classes(ConstView probabilities, const Classes& known, const Classes& all) {
  MatrixXd result = zeros(probabilities.rows, all.size());
  for (Index k = 0; k < known.size(); ++k) {
    const Index place = all.find(known.label(k));
    if (place >= 0) copy(probabilities.column_range(k, 1), view(result).column_range(place, 1));
  }
  return result;
}

}  // namespace foldwise::detail
