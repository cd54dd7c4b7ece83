#pragma once

#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/solvers/descent/gradient_descent.hpp>
#include <foldwise/linear/lasso.hpp>
#include <foldwise/linear/logistic_regression.hpp>
#include <foldwise/linear/ols.hpp>
#include <foldwise/linear/ridge.hpp>

namespace foldwise {

/// An estimator whose objective `GradientDescent` knows. A type derived from one may mean another, so it is not.
template <class E>
concept Descendable = detail::DeclaresObjective<E>;

/// A `LinearModel` or a `LogisticModel`, with the record of the descent that found it.
template <class Plain>
  requires std::same_as<Plain, LinearModel> || std::same_as<Plain, LogisticModel>
class DescentModel : public detail::ExtendedModel<Plain> {
 public:
  using fast_paths_of = DescentModel;

  DescentModel(Plain model, const Numbers& loss_history, double learning_rate)
      : detail::ExtendedModel<Plain>("DescentModel", std::move(model)),
        loss_history_(static_cast<const Eigen::VectorXd&>(loss_history)),
        learning_rate_(learning_rate) {
    if (loss_history_.size() == 0) detail::reject("DescentModel", "loss_history is empty; it needs the starting loss");
    detail::check_non_negative("DescentModel", "loss_history", detail::as_span(loss_history_));
    detail::check_learning_rate("DescentModel", learning_rate);
  }

  /// The objective per row, penalty included: of the intercept-only model, and then after each step.
  [[nodiscard]] const Eigen::VectorXd& loss_history() const& { return loss_history_; }
  [[nodiscard]] Eigen::VectorXd loss_history() const&& { return loss_history_; }
  [[nodiscard]] Index iterations() const { return loss_history_.size() - 1; }
  /// The one given, or the one derived from the data.
  [[nodiscard]] double learning_rate() const { return learning_rate_; }

 private:
  Eigen::VectorXd loss_history_;
  double learning_rate_;
};

/// Minimises the objective of another estimator by full-batch gradient descent from zero coefficients. The objective
/// is scaled so that its loss is a mean: RSS / 2n, or the log loss / n.
template <Descendable Objective = Ridge>
struct GradientDescent {
  using Model = DescentModel<ModelOf<Objective>>;

  /// Its own `tolerance` and `max_iterations` play no part.
  Objective objective = {};
  /// For the coefficients. The default is the inverse of the greatest curvature, at which every step lowers the loss.
  std::optional<double> learning_rate = {};
  /// If given, each step is projected on the ball of this radius. Intercepts are free.
  std::optional<double> radius = {};
  /// Of the ball. The default is l1 for a penalty that is all l1, and otherwise l2.
  std::optional<Norm> norm = {};
  /// The slope that counts as flat, for standardised features and targets. At 0, exactly `max_iterations` steps are
  /// taken, and that is no error.
  double tolerance = 1e-10;
  /// Steps before `ConvergenceError`.
  Index max_iterations = 100'000;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] Model fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
  [[nodiscard]] Model fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  /// The simpler objective, then the smaller ball, then the earlier stop.
  [[nodiscard]] bool simpler_than(const GradientDescent& other) const {
    if (detail::simpler(objective, other.objective)) return true;
    if (detail::simpler(other.objective, objective)) return false;
    if (radius != other.radius) return radius && (!other.radius || *radius < *other.radius);
    return tolerance == 0 && (other.tolerance > 0 || max_iterations < other.max_iterations);
  }
  friend bool operator==(const GradientDescent&, const GradientDescent&) = default;

  using fast_paths_of = GradientDescent;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] Model fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return fit_source(*detail::source_of(x), detail::as_targets(y), context);
  }

 private:
  [[nodiscard]] Model fit_source(const detail::Source& x, const Eigen::VectorXd& y,
                                 const detail::FitContext& context) const {
    constexpr const char* caller = "GradientDescent::fit";
    const TrainingSet set(detail::checked_dataset(caller, x, y, context));
    const detail::Objective goal = objective.objective(set);
    const detail::DescentSettings settings{.learning_rate = learning_rate,
                                           .radius = radius.value_or(detail::infinity),
                                           .norm = norm.value_or(goal.penalty.l1_ratio == 1 ? Norm::l1 : Norm::l2),
                                           .tolerance = tolerance,
                                           .max_iterations = max_iterations};
    detail::Descent descent = detail::descend(set, goal, settings);
    return {typename Model::PlainModel(std::move(descent.fits), x.cols()), descent.history, descent.learning_rate};
  }
};

}  // namespace foldwise
