#pragma once

#include <foldwise/detail/data/source_of.hpp>

namespace foldwise::detail {

/// Weighted sums over the scored rows, for one target.
struct SquaredErrors {
  double weight = 0;
  double residual = 0;
  double total = 0;  ///< About the target's own mean.
};

/// A metric that needs no more than `SquaredErrors`, which a search gets from moments.
template <class M>
concept SquaredErrorMetric = OptsIn<M> && requires(SquaredErrors sums) { M::from_squares(sums); };

/// A metric that is the weighted mean of one value per row.
template <class M>
concept RowMetric = OptsIn<M> && requires(double value) { M::of_row(value, value); };

template <class M>
concept HigherIsBetter = M::higher_is_better;

template <class M>
concept NeedsSeveralRows = M::needs_several_rows;

template <class M>
concept NeedsProbabilities = M::needs_probabilities;

template <class M>
concept IsForLabels = M::is_for_labels;

/// A metric whose square, rather than itself, adds up as a variance does.
template <class M>
concept IsInTargetUnits = M::is_in_target_units;

/// A metric that compares the rows with one another, as the area under the ROC curve does.
template <class M>
concept RanksRows = M::ranks_rows;

/// Checks the arguments of `Derived`, and averages it over the targets.
template <class Derived>
class BuiltInMetric {
 public:
  using fast_paths_of = Derived;
  static constexpr bool thread_safe = true;

  template <DenseData Y, DenseData P>
  double operator()(const Y& y, const P& predictions) const {
    return checked_score(as_targets(y), as_targets(predictions), nullptr);
  }

  template <DenseData Y, DenseData P>
  double operator()(const Y& y, const P& predictions, const Numbers& weights) const {
    return checked_score(as_targets(y), as_targets(predictions), &weights);
  }

  /// For one target, whose arguments are known to be sound.
  static double score(const double* y, const double* predictions, Index rows, const VectorXd* weights);

  /// Adds to each of `sums` the score of one of the `predictions` of `y`. Only for a `RowMetric`.
  static void add_row_scores(double y, ConstView predictions, double* sums);

 private:
  static double checked_score(ConstView y, ConstView predictions, const VectorXd* weights);
};

/// A metric that scores as `M` does.
template <class M>
struct WrappedMetric {
  static constexpr bool needs_probabilities = NeedsProbabilities<M>;

  M metric;

  template <class... Arguments>
    requires std::invocable<const M&, const Arguments&...>
  double operator()(const Arguments&... arguments) const {
    return metric(arguments...);
  }
};

}  // namespace foldwise::detail
