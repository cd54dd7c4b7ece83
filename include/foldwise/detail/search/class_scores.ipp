#include <array>
#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/search/class_scores.hpp>

namespace foldwise::detail {

/// For each class, the weight of its rows, of the rows taken for it, and of those that are both.
class Tallies {
 public:
  struct Tally {
    double actual = 0;
    double predicted = 0;
    double both = 0;
  };

  Tallies(std::string_view caller, const ClassifiedRows& rows) : caller_(caller), classes_(rows.classes) {
    classes_.include(caller, "predictions", {rows.outputs.data, to_size(rows.outputs.rows)});
    tallies_.resize(to_size(classes_.size()));
    for (Index i = 0; i < rows.y.size(); ++i) {
      Tally& own = at(tallies_, classes_.find(rows.y[i]));
      own.actual += rows.weight(i);
      own.both += rows.y[i] == rows.outputs(i, 0) ? rows.weight(i) : 0;
      at(tallies_, classes_.find(rows.outputs(i, 0))).predicted += rows.weight(i);
    }
  }

  /// The mean of both / `denominator` over the classes that `counts` accepts. 0 / 0 counts as 0.
  [[nodiscard]] double mean(double (*denominator)(const Tally&), Callback<bool(Index, const Tally&)> counts) const {
    double sum = 0;
    double classes = 0;
    for (Index k = 0; k < classes_.size(); ++k) {
      const Tally& tally = at(tallies_, k);
      if (!counts(k, tally)) continue;
      sum += tally.both > 0 ? tally.both / denominator(tally) : 0;
      classes += 1;
    }
    return sum / classes;
  }

  /// For the `positive` class. Failing that, for the greater of two, or averaged over more.
  [[nodiscard]] double ratio(double (*denominator)(const Tally&), std::optional<int> positive) const {
    if (!positive && classes_.size() > 2)
      return mean(denominator, [](Index, const Tally& tally) { return tally.actual + tally.predicted > 0; });
    if (!positive && classes_.size() < 2)
      reject(caller_, "there is only one class, ", classes_.label(0), ", so say which class is positive");
    const Index chosen = positive ? classes_.find(*positive) : 1;
    if (chosen < 0) reject(caller_, "positive is ", positive.value_or(0), ", which is not one of the classes");
    return mean(denominator, [chosen](Index k, const Tally&) { return k == chosen; });
  }

 private:
  std::string_view caller_;
  Classes classes_;
  std::vector<Tally> tallies_;
};

/// The chance that a row of class `k` has a higher probability of it than another row, with ties counting half. Empty
/// unless there are rows of both kinds.
inline std::optional<double> area_under_curve(const ClassifiedRows& rows, Index k) {
  const std::span<const double> scores(rows.outputs.column(k), to_size(rows.outputs.rows));
  const Indices order = descending_order(scores);
  double positives = 0;
  double negatives = 0;
  double pairs = 0;
  for (auto row = order.begin(); row != order.end();) {
    std::array<double, 2> tied{};
    for (const double score = at(scores, *row); row != order.end() && at(scores, *row) == score; ++row) {
      tied.at(rows.y[*row] == rows.classes.label(k) ? 1 : 0) += rows.weight(*row);
    }
    pairs += tied[0] * (positives + tied[1] / 2);
    negatives += tied[0];
    positives += tied[1];
  }
  return positives > 0 && negatives > 0 ? std::optional(pairs / positives / negatives) : std::nullopt;
}

FOLDWISE_ENTRY double PrecisionRule::score(const ClassifiedRows& rows, std::optional<int> positive) {
  return Tallies(name, rows).ratio([](const auto& tally) { return tally.predicted; }, positive);
}

FOLDWISE_ENTRY double RecallRule::score(const ClassifiedRows& rows, std::optional<int> positive) {
  return Tallies(name, rows).ratio([](const auto& tally) { return tally.actual; }, positive);
}

FOLDWISE_ENTRY double F1Rule::score(const ClassifiedRows& rows, std::optional<int> positive) {
  return Tallies(name, rows).ratio([](const auto& tally) { return (tally.actual + tally.predicted) / 2; }, positive);
}

FOLDWISE_ENTRY double BalancedAccuracyRule::score(const ClassifiedRows& rows, std::optional<int> /*positive*/) {
  return Tallies(name, rows)
      .mean([](const auto& tally) { return tally.actual; }, [](Index, const auto& tally) { return tally.actual > 0; });
}

FOLDWISE_ENTRY double LogLossRule::score(const ClassifiedRows& rows, std::optional<int> /*positive*/) {
  const double total = weighted_sum(rows.y.size(), rows.weights, [&](Index i) {
    const double probability = rows.outputs(i, rows.classes.find(rows.y[i]));
    if (probability < 0 || probability > 1 + 1e-6)
      reject(name, "row ", i, " has the probability ", probability, "; it must be from 0 to 1");
    return -std::log(std::clamp(probability, epsilon, 1.0));
  });
  return total / (rows.weights != nullptr ? sum_of(*rows.weights) : to_double(rows.y.size()));
}

FOLDWISE_ENTRY double RocAucRule::score(const ClassifiedRows& rows, std::optional<int> /*positive*/) {
  double sum = 0;
  double count = 0;
  for (Index k = rows.classes.size() == 2 ? 1 : 0; k < rows.classes.size(); ++k) {
    const std::optional<double> area = area_under_curve(rows, k);
    sum += area.value_or(0);
    count += area ? 1 : 0;
  }
  if (count == 0)
    reject(
        name,
        "y has only one class over the scored rows; across folds, use StratifiedKFold with fewer folds, or log_loss");
  return sum / count;
}

}  // namespace foldwise::detail
