#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/detail/solvers/common/squared_loss.hpp>

namespace foldwise::detail {

/// A smooth mean loss, plus the sum of l1[i] |x[i]| + l2[i] x[i]^2 / 2 over the coefficients. A point x holds the
/// coefficients, and then any intercepts.
struct DescentProblem {
  std::string_view caller;
  /// Returns the loss at a point and sets its gradient.
  Callback<double(const VectorXd&, VectorXd&)> loss;
  /// Throws if a point shows that there is no minimum.
  Callback<void(const VectorXd&)> check_bounded;
  VectorXd l1 = {};
  VectorXd l2 = {};
  bool positive = false;
  /// Each coordinate's slope is measured against this, so that the tolerance does not depend on units.
  VectorXd slope_scales = {};
  double curvature = 0;       ///< The greatest second derivative of the loss along the coefficients.
  double intercept_rate = 0;  ///< The inverse of the greatest along the intercepts.
};

/// Replaces x by the nearest point of the ball.
inline void project_on_ball(double* x, Index size, double radius, Norm norm) {
  if (radius == infinity) return;
  if (norm == Norm::l2) {
    const double length = safe_norm(x, size);
    for (Index i = 0; i < size && length > radius; ++i) x[i] = x[i] / length * radius;
    return;
  }
  std::vector<double> sizes;
  double total = 0;
  for (Index i = 0; i < size; ++i) {
    sizes.push_back(std::abs(x[i]));
    total += sizes.back();
  }
  if (!(total > radius)) return;
  // Every size falls by one amount. It is found from the gaps between them, so that a tiny radius keeps its digits.
  const Indices order = descending_order(sizes);
  double least = at(sizes, order.front());
  double spent = 0;
  Index kept = 1;
  for (; kept < size; ++kept) {
    const double next = at(sizes, at(order, kept));
    if (spent + to_double(kept) * (least - next) >= radius) break;
    spent += to_double(kept) * (least - next);
    least = next;
  }
  for (Index i = 0; i < size; ++i)
    x[i] = at(sizes, i) < least ? 0 : std::copysign((at(sizes, i) - least) + (radius - spent) / to_double(kept), x[i]);
}

/// Gradient descent at a constant rate. The l1 penalty, the signs and the ball are not differentiated: each step is
/// followed by their proximal map, which gives exact zeros.
class ProximalGradient {
 public:
  /// Borrows both.
  ProximalGradient(const DescentProblem& problem, const DescentSettings& settings)
      : problem_(problem), settings_(settings) {
    const double curvature = problem.curvature + (problem.l2.size() > 0 ? greatest_of(problem.l2) : 0);
    safe_rate_ = curvature > 0 ? 1 / curvature : 1;
    rate_ = settings.learning_rate.value_or(safe_rate_);
  }

  [[nodiscard]] double learning_rate() const { return rate_; }

  /// Moves `x` to the minimum. Returns the objective at the start and after each step.
  std::vector<double> run(VectorXd& x) const {
    VectorXd gradient(x.size());
    std::vector<double> history{objective(x, gradient)};
    const double start = history.front();
    const double rounding = 1e-12 * start;
    bool is_stationary = false;
    for (Index steps = 1, rises = 0; !is_stationary && steps <= settings_.max_iterations; ++steps) {
      is_stationary = step(x, gradient) && settings_.tolerance > 0;
      const double value = objective(x, gradient);
      // Below twice the safe rate no step goes uphill. Above it a few may, and the descent still recover.
      if (value > history.back() + rounding && rate_ > 2 * safe_rate_) ++rises;
      history.push_back(value);
      if (!(value <= 1e9 * start) || rises == 200) diverge(history);
      if (steps % 1024 == 0 && settings_.tolerance > 0) problem_.check_bounded(x);
    }
    if (history.back() > start + rounding) diverge(history);
    if (settings_.tolerance == 0) return history;
    problem_.check_bounded(x);
    if (is_stationary) return history;
    throw ConvergenceError(join({problem_.caller, ": no convergence within max_iterations = ", settings_.max_iterations,
                                 " at learning_rate ", rate_, " (the safe rate is ", safe_rate_,
                                 "); standardise the features, or raise alpha or max_iterations"}));
  }

 private:
  double objective(const VectorXd& x, VectorXd& gradient) const {
    double value = problem_.loss(x, gradient);
    for (Index i = 0; i < problem_.l1.size(); ++i) {
      value += problem_.l1[i] * std::abs(x[i]) + problem_.l2[i] * x[i] * x[i] / 2;
      gradient[i] += problem_.l2[i] * x[i];
    }
    return value;
  }

  /// Returns whether every coordinate's move, as a slope, was within the tolerance.
  bool step(VectorXd& x, const VectorXd& gradient) const {
    const Index coefficients = problem_.l1.size();
    const auto rate = [&](Index i) { return i < coefficients ? rate_ : problem_.intercept_rate; };
    VectorXd next(x.size());
    for (Index i = 0; i < x.size(); ++i) {
      next[i] = x[i] - rate(i) * gradient[i];
      if (i >= coefficients || !is_finite(next[i])) continue;
      const double threshold = rate_ * problem_.l1[i];
      next[i] = problem_.positive && next[i] < 0 ? 0 : next[i] - std::clamp(next[i], -threshold, threshold);
    }
    if (all_finite(next.data(), coefficients))
      project_on_ball(next.data(), coefficients, settings_.radius, settings_.norm);
    // A rate above the safe one would make any move look like a small slope, so this factor undoes the excess.
    const double huge = std::max(1.0, rate_ / safe_rate_);
    bool is_small = true;
    for (Index i = 0; i < x.size(); ++i)
      is_small =
          is_small && std::abs(next[i] - x[i]) / rate(i) * huge <= settings_.tolerance * problem_.slope_scales[i];
    x.swap(next);
    return is_small;
  }

  [[noreturn]] void diverge(const std::vector<double>& history) const {
    throw ConvergenceError(join({problem_.caller, ": the descent diverges at learning_rate ", rate_,
                                 ": the loss went from ", history.front(), " to ", history.back(), " in ",
                                 history.size() - 1, " steps; lower the rate, or leave it unset to get ", safe_rate_}));
  }

  const DescentProblem& problem_;
  const DescentSettings& settings_;
  double safe_rate_;
  double rate_;
};

}  // namespace foldwise::detail
