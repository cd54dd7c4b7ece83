#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/classes.hpp>
#include <foldwise/detail/search/built_in_metric.hpp>
#include <optional>

namespace foldwise::detail {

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

/// The share of the rows taken for the positive class that belong to it.
struct PrecisionRule {
  static constexpr const char* name = "precision";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive);
};

/// The share of the positive class's rows that were taken for it.
struct RecallRule {
  static constexpr const char* name = "recall";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive);
};

/// The harmonic mean of precision and recall.
struct F1Rule {
  static constexpr const char* name = "f1_score";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive);
};

/// The mean recall of the classes in y.
struct BalancedAccuracyRule {
  static constexpr const char* name = "balanced_accuracy";
  static constexpr bool is_mean_loss = false;
  static double score(const ClassifiedRows& rows, std::optional<int> positive);
};

/// The mean of -log(the probability of the true class), which is taken as at least machine epsilon.
struct LogLossRule {
  static constexpr const char* name = "log_loss";
  static constexpr bool is_mean_loss = true;
  static constexpr bool needs_probabilities = true;
  static double score(const ClassifiedRows& rows, std::optional<int> positive);
};

/// The area under the ROC curve. With more than two classes, the mean over those in y of each against the rest.
struct RocAucRule {
  static constexpr const char* name = "roc_auc";
  static constexpr bool ranks_rows = true;
  static constexpr bool is_mean_loss = false;
  static constexpr bool needs_probabilities = true;
  static double score(const ClassifiedRows& rows, std::optional<int> positive);
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/class_scores.ipp>
#endif
