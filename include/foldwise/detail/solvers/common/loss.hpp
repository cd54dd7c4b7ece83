#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/extending/linear_fits.hpp>

namespace foldwise::detail {

/// The smooth, convex loss of a generalised linear model on the rows of one training set, as a function of their
/// scores. The solver in glm/ calls it once for each block of rows, and knows nothing else about the targets. A block's
/// columns are contiguous, and `first_row` is its position in the set. The solver's tolerances are relative to the
/// loss, which must therefore be positive: a deviance that can reach zero needs a constant added.
class Loss {
 public:
  virtual ~Loss() = default;

  /// The number of scores per row. If there are several, only their differences matter, as under a softmax.
  [[nodiscard]] virtual Index outputs() const = 0;
  [[nodiscard]] virtual const VectorXd& weights() const = 0;
  /// Gives the fits their link, and a classifier's their classes.
  virtual void set_link(LinearFits& fits) const = 0;

  /// Returns the weighted loss of a block, which may overflow, and replaces each score by the derivative along it.
  virtual double value_and_slopes(Index first_row, View scores) const = 0;

  /// Calls `visit(k, k, values)` for each output in turn, with the rows' weighted second derivatives. With `mixed`,
  /// each such call is followed by `visit(k, l, values)` for all l < k, with the negated mixed derivatives. No value is
  /// negative.
  virtual void curvatures(Index first_row, ConstView scores, bool mixed,
                          Callback<void(Index, Index, const VectorXd&)> visit) const = 0;

  /// The scores of the best model without features, and a typical second derivative of an unweighted row there.
  [[nodiscard]] virtual VectorXd null_scores() const = 0;
  [[nodiscard]] virtual double null_curvature() const = 0;
  /// A bound on the second derivative per unit of the training set's own weights.
  [[nodiscard]] virtual double greatest_curvature() const = 0;

  // Without a penalty there may be no minimum. These members let a solver notice that, and say why.

  /// Whether the loss falls for ever as the scores of all the rows move by multiples of `changes`.
  [[nodiscard]] virtual bool falls_for_ever(ConstView changes) const = 0;
  /// Whether only a model that fits every row perfectly in the limit can have so low a loss.
  [[nodiscard]] virtual bool proves_no_minimum(double value) const = 0;
  [[nodiscard]] virtual std::string_view cause_of_no_minimum() const = 0;  ///< It follows "a perfect" in a message.
};

}  // namespace foldwise::detail
