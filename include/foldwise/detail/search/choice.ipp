#pragma once

#include <foldwise/detail/search/choice.hpp>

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

}  // namespace foldwise::detail
