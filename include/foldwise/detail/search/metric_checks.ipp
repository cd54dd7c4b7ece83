#include <foldwise/detail/search/metric_checks.hpp>

namespace foldwise::detail {

/// The score of predicting `predicted` for the targets `y`, with probabilities that favour it if the metric needs
/// those. It is NaN if the metric refuses: the predictions are made up, so that is no fault of the caller's.
inline double trial_score(const Scorer& scorer, const VectorXd& y, const VectorXd& predicted, const Classes& classes) {
  MatrixXd outputs = predicted;
  if (scorer.traits().needs_probabilities) {
    constexpr double doubt = 0.1;
    outputs.resize(y.size(), classes.size());
    std::fill_n(outputs.data(), outputs.size(), doubt / to_double(classes.size()));
    for (Index i = 0; i < y.size(); ++i) outputs(i, classes.find(predicted[i])) += 1 - doubt;
  }
  try {
    return scorer.score({y, outputs, classes, nullptr});
  } catch (const std::exception&) {
    return not_a_number;
  }
}

FOLDWISE_ENTRY void check_folds_can_rank(const Dataset& data, const Folds& folds, std::string_view metric) {
  Index unranked = 0;
  for (Index fold = 0; fold < folds.count(); ++fold) {
    const IndexSpan test = folds.test(fold);
    const auto is_like_first = [&](Index row) { return data.y(row, 0) == data.y(test.front(), 0); };
    if (std::all_of(test.begin(), test.end(), is_like_first)) unranked += std::ssize(test);
  }
  if (4 * unranked <= std::ssize(folds.tested())) return;
  reject(data.caller, metric, " ranks rows within a fold, but ", unranked, " of the ", folds.tested().size(),
         " test rows are in folds of one class; use StratifiedKFold with fewer folds, or log_loss");
}

FOLDWISE_ENTRY void check_direction(const Dataset& data, const Folds& folds, const Scorer& scorer) {
  constexpr Index folds_tried = 3;
  const MetricTraits& metric = scorer.traits();
  if (metric.is_built_in) return;
  const VectorXd all = to_matrix(data.y.column_range(0, 1));
  const Classes classes = metric.needs_classes ? classes_in(data) : Classes();
  const double sign = metric.higher_is_better ? -1 : 1;
  for (Index fold = 0; fold < (metric.is_pooled ? 1 : std::min(folds.count(), folds_tried)); ++fold) {
    const VectorXd y = select(all, metric.is_pooled ? folds.tested() : folds.test(fold));
    const double perfect = trial_score(scorer, y, y, classes);
    const double rounding = is_finite(perfect) ? 1e-9 * std::abs(perfect) : 0;
    VectorXd reversed = y;
    std::reverse(reversed.data(), reversed.data() + reversed.size());
    std::optional<double> better;
    for (const VectorXd& useless : {reversed, filled(y.size(), least_of(all)), filled(y.size(), greatest_of(all))}) {
      const double score = trial_score(scorer, y, useless, classes);
      if (sign * (score - perfect) > rounding) return;
      if (sign * (perfect - score) > rounding) better = score;
    }
    if (!better) continue;
    reject(data.caller, "the metric scores perfect predictions as ", perfect, " and useless ones as ", *better,
           ", but ",
           metric.higher_is_better ? "it says that higher is better"
                                   : "lower counts as better; pass higher_is_better(metric)");
  }
}

FOLDWISE_ENTRY void check_fold_size(std::string_view caller, const MetricTraits& metric, Index rows) {
  if (rows > 1 || !metric.needs_several_rows) return;
  reject(caller, metric.name, " means nothing on a fold of one row; use ",
         metric.ranks_rows ? "StratifiedKFold, or log_loss" : join({"pooled(", metric.name, ")"}));
}

}  // namespace foldwise::detail
