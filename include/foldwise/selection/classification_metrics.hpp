#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/base/classes.hpp>
#include <foldwise/selection/metrics.hpp>
#include <optional>

namespace foldwise {
namespace detail {

/// Rows to score, with all the classes of the data that they come from. They may lack some.
struct ClassifiedRows {
  const VectorXd& y;
  ConstView outputs;  ///< A column of labels, or a column of probabilities for each class.
  const Classes& classes;
  const VectorXd* weights;

  [[nodiscard]] double weight(Index row) const { return weights != nullptr ? (*weights)[row] : 1; }
};

template <class M>
concept ClassMetric =
    OptsIn<M> && requires(const M& metric, const ClassifiedRows& rows) { metric.score_classes(rows); };

/// Checks the arguments of a class metric, and finds their classes.
template <class M>
double checked_class_score(const M& metric, const VectorXd& y, ConstView outputs, const VectorXd* weights) {
  check_scored(M::name, y, outputs, NeedsProbabilities<M> ? std::max<Index>(1, outputs.cols) : 1, weights);
  Classes classes(M::name, "y", as_span(y));
  if constexpr (!NeedsProbabilities<M>) return metric.score_classes({y, outputs, classes, weights});
  MatrixXd probabilities(outputs.rows, std::max<Index>(2, outputs.cols));
  copy(outputs, view(probabilities).column_range(probabilities.cols() - outputs.cols, outputs.cols));
  for (Index i = 0; outputs.cols == 1 && i < outputs.rows; ++i) probabilities(i, 0) = 1 - outputs(i, 0);
  // If y lacks a class, nothing says which column is whose, except in a vector for the labels 0 and 1.
  if (outputs.cols == 1 && classes.size() == 1 && (classes.label(0) == 0 || classes.label(0) == 1))
    classes.include(M::name, "y", 0, 1 - classes.label(0));
  if (classes.size() != probabilities.cols()) {
    reject(M::name, "y has ", classes.size(), " classes but the probabilities have ", outputs.cols, " columns");
  }
  return metric.score_classes({y, probabilities, classes, weights});
}

/// A metric whose `Rule` has a `name` and says what it needs, and scores with `Rule::score(rows, positive)`.
template <class Rule>
struct ClassScore {
  /// The class that precision, recall and F1 are about. By default it is the greater of two labels; with more, the
  /// score is averaged over the classes.
  std::optional<int> positive = {};

  using fast_paths_of = ClassScore;
  static constexpr const char* name = Rule::name;
  static constexpr bool thread_safe = true;
  static constexpr bool higher_is_better = !Rule::is_mean_loss;
  static constexpr bool needs_several_rows = !Rule::is_mean_loss;
  static constexpr bool needs_probabilities = NeedsProbabilities<Rule>;
  static constexpr bool ranks_rows = RanksRows<Rule>;

  template <VectorData Y, DenseData P>
  double operator()(const Y& y, const P& outputs) const {
    return checked_class_score(*this, as_targets(y), as_targets(outputs), nullptr);
  }

  template <VectorData Y, DenseData P>
  double operator()(const Y& y, const P& outputs, const Numbers& weights) const {
    return checked_class_score(*this, as_targets(y), as_targets(outputs), &weights);
  }

  [[nodiscard]] double score_classes(const ClassifiedRows& rows) const { return Rule::score(rows, positive); }
};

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

/// The share of the rows taken for the positive class that belong to it.
struct PrecisionRule {
  static constexpr const char* name = "precision";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive) {
    return Tallies(name, rows).ratio([](const auto& tally) { return tally.predicted; }, positive);
  }
};

/// The share of the positive class's rows that were taken for it.
struct RecallRule {
  static constexpr const char* name = "recall";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive) {
    return Tallies(name, rows).ratio([](const auto& tally) { return tally.actual; }, positive);
  }
};

/// The harmonic mean of precision and recall.
struct F1Rule {
  static constexpr const char* name = "f1_score";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive) {
    return Tallies(name, rows).ratio([](const auto& tally) { return (tally.actual + tally.predicted) / 2; }, positive);
  }
};

/// The mean recall of the classes in y.
struct BalancedAccuracyRule {
  static constexpr const char* name = "balanced_accuracy";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> /*positive*/) {
    return Tallies(name, rows)
        .mean([](const auto& tally) { return tally.actual; },
              [](Index, const auto& tally) { return tally.actual > 0; });
  }
};

/// The mean of -log(the probability of the true class), which is taken as at least machine epsilon.
struct LogLossRule {
  static constexpr const char* name = "log_loss";
  static constexpr bool is_mean_loss = true;
  static constexpr bool needs_probabilities = true;
  static double score(const ClassifiedRows& rows, std::optional<int> /*positive*/) {
    const double total = weighted_sum(rows.y.size(), rows.weights, [&](Index i) {
      const double probability = rows.outputs(i, rows.classes.find(rows.y[i]));
      if (probability < 0 || probability > 1 + 1e-6)
        reject(name, "row ", i, " has the probability ", probability, "; it must be from 0 to 1");
      return -std::log(std::clamp(probability, epsilon, 1.0));
    });
    return total / (rows.weights != nullptr ? sum_of(*rows.weights) : to_double(rows.y.size()));
  }
};

/// The area under the ROC curve. With more than two classes, the mean over those in y of each against the rest.
struct RocAucRule {
  static constexpr const char* name = "roc_auc";
  static constexpr bool ranks_rows = true;
  static constexpr bool is_mean_loss = false;
  static constexpr bool needs_probabilities = true;
  static double score(const ClassifiedRows& rows, std::optional<int> /*positive*/) {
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
};

}  // namespace detail

/// `Recall{.positive = 3}` scores class 3.
using Precision = detail::ClassScore<detail::PrecisionRule>;
using Recall = detail::ClassScore<detail::RecallRule>;
using F1Score = detail::ClassScore<detail::F1Rule>;

inline constexpr Precision precision{};
inline constexpr Recall recall{};
inline constexpr F1Score f1_score{};
inline constexpr detail::ClassScore<detail::BalancedAccuracyRule> balanced_accuracy{};
inline constexpr detail::ClassScore<detail::LogLossRule> log_loss{};
inline constexpr detail::ClassScore<detail::RocAucRule> roc_auc{};

}  // namespace foldwise
