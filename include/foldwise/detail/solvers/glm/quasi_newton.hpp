#pragma once

#include <foldwise/detail/solvers/glm/newton_model.hpp>

namespace foldwise::detail {

/// The minimisation at one alpha. It proposes a `trial()` point and is told its loss, so that several alphas can share
/// a pass over the rows. Steps come from a Newton model, which may be rough or old, corrected by the last few changes
/// of the gradient (L-BFGS). No coordinate crosses a kink of the penalty within a step.
class QuasiNewton {
 public:
  /// The minimisation ends when the Newton decrement is below `precision` times the objective.
  QuasiNewton(const GlmObjective& objective, double alpha, VectorXd start, double precision)
      : objective_(&objective),
        alpha_(alpha),
        precision_(precision),
        x_(start),
        trial_(std::move(start)),
        unpenalised_(objective.unpenalised_coefficients(alpha)) {}

  [[nodiscard]] double alpha() const { return alpha_; }
  [[nodiscard]] const VectorXd& trial() const { return trial_; }
  /// The best point so far, and at the end the solution.
  [[nodiscard]] const VectorXd& point() const { return x_; }
  [[nodiscard]] bool is_done() const { return is_done_; }
  /// How many more passes it would take at its latest rate.
  [[nodiscard]] double passes_to_go() const { return passes_to_go_; }
  /// Whether the objective has flattened out while the steps have not, as it does if it has no minimum.
  [[nodiscard]] bool may_lack_minimum() const { return may_lack_minimum_; }

  [[nodiscard]] bool has_hessian() const { return model_.has_value(); }

  void set_hessian(const GlmHessian& hessian, bool is_exact_here) {
    model_.emplace(*objective_, hessian, alpha_);
    // If exact steps have not converged soon, damping is hiding some curvature, which the secants can learn.
    if (is_exact_here && iterations_ < many_passes / 3) history_.clear();
  }

  /// `result` holds the gradient of the loss at the trial point, and then the loss. Returns whether the point was
  /// taken, in which case `propose` must follow.
  bool observe(const double* result) {
    const Index size = x_.size();
    if (++iterations_ > objective_->settings().max_iterations) {
      fail(join({"no certified solution within max_iterations = ", iterations_ - 1}));
    }
    const double value = result[size] + objective_->penalty(trial_, alpha_);
    if (value_ == infinity && !is_finite(value)) {  // the start overflows, so try nearer to zero
      set_scaled(trial_.data(), 0.5, trial_.data(), size);
      return false;
    }
    if (!(value <= value_ * (1 + loss_rounding) - sufficient_descent * length_ * decrement_)) {
      shorten_step(value);
      return false;
    }
    if (unpenalised_ == size - objective_->outputs() && objective_->loss().proves_no_minimum(value))
      fail_without_minimum();
    VectorXd gradient(size);
    for (Index i = 0; i < size; ++i) gradient[i] = result[i] + alpha_ * objective_->l2()[i] * trial_[i];
    if (gradient_.size() > 0) history_.add(x_, trial_, gradient_, gradient);
    x_ = trial_;
    value_ = value;
    gradient_ = std::move(gradient);
    return true;
  }

  void propose() {
    const double previous = decrement_;
    choose_direction();
    // Secants from both sides of a kink can shrink the step to nothing, and are then discarded.
    if (!(decrement_ > 1e-3 * plain_decrement_) && !history_.empty()) {
      history_.clear();
      choose_direction();
    }
    passes_to_go_ =
        decrement_ < previous ? std::log(precision_ * value_ / decrement_) / std::log(decrement_ / previous) : infinity;
    length_ = is_careful_ ? distance_to_kink() : 1;
    move_trial();
    decide_whether_done();
  }

 private:
  static constexpr double loss_rounding = 1e-13;      ///< The relative rounding error of the objective.
  static constexpr double sufficient_descent = 1e-4;  ///< The constant of the Armijo condition.
  /// A relative decrement below which the objective counts as flat.
  static constexpr double flat = 1e-6;
  /// More passes than a well-conditioned problem takes.
  static constexpr Index many_passes = 100;

  /// Backtracks to the minimum of a parabola through the rejected `value`, by a factor from 2 to 20.
  void shorten_step(double value) {
    const double excess = value - value_ + length_ * decrement_;
    length_ *= is_finite(excess) ? std::clamp(length_ * decrement_ / (2 * excess), 0.05, 0.5) : 0.05;
    const bool is_blocked = length_ < 1e-3;
    is_careful_ = is_careful_ || is_blocked;
    is_done_ = is_stalled_near_minimum(is_blocked && is_step_small_);
    if (!(length_ > square(epsilon)) && !is_done_) fail("rounding error prevents a certified solution");
    move_trial();
  }

  /// The last step is taken without evaluating the loss, so it must move the scores little.
  void decide_whether_done() {
    is_step_small_ = moves_scores_little();
    may_lack_minimum_ = unpenalised_ > 0 && !is_step_small_ && decrement_ < flat * value_;
    if (may_lack_minimum_ && objective_->falls_for_ever(direction_, alpha_)) fail_without_minimum();
    if (is_step_small_ && worst_decrement() <= precision_ * value_) {
      x_ = trial_;
      is_done_ = true;
    } else {
      is_done_ =
          (unpenalised_ == 0 && worst_decrement() <= square(16 * epsilon) * value_) || is_stalled_near_minimum(false);
    }
  }

  [[noreturn]] void fail(const std::string& reason) const {
    throw ConvergenceError(join(
        {objective_->problem().data().caller, ": ", reason, " at alpha ", alpha_,
         unpenalised_ > 0 ? join({"; if that is from ", objective_->loss().cause_of_no_minimum(), ", use alpha > 0"})
                          : ""}));
  }

  [[noreturn]] void fail_without_minimum() const {
    throw ConvergenceError(join({objective_->problem().data().caller, ": unpenalised features give a perfect ",
                                 objective_->loss().cause_of_no_minimum(),
                                 " in some rows, so no finite coefficients fit best; use alpha > 0",
                                 alpha_ > 0 ? " and positive penalty_factors" : ""}));
  }

  /// Whether the step changes the scores little. Until it does, a flat objective is no proof of a minimum. Without a
  /// penalty every row counts, since a single score may be running off to infinity; otherwise a typical one will do.
  [[nodiscard]] bool moves_scores_little() const {
    if (unpenalised_ > 0 && decrement_ < flat * value_) {
      const MatrixXd changes = objective_->design().scores(objective_->as_coefficients(direction_));
      return std::all_of(changes.data(), changes.data() + changes.size(), [](double x) { return std::abs(x) < 0.01; });
    }
    double change = 0;  // a bound on the length of the change in the weighted scores
    for (Index i = 0; i < x_.size(); ++i) change += std::abs(direction_[i]) * objective_->lengths()[i];
    const double mean_weight = objective_->problem().weight() / to_double(objective_->design().rows());
    return change < 0.05 * std::sqrt(mean_weight * std::max(1.0, to_double(objective_->design().rows()) / 1000));
  }

  /// Rounding of the scores can keep the decrement from falling as far as `precision_`. It is then enough that it has
  /// been well below the tolerance for a long time, or that it is so when the line search is `blocked`.
  bool is_stalled_near_minimum(bool blocked) {
    if (worst_decrement() > objective_->settings().tolerance / 30 * value_ || may_lack_minimum_) return false;
    return blocked || ++stalled_ > many_passes;
  }

  /// The more cautious of two estimates of how far the objective can fall, times 2.
  [[nodiscard]] double worst_decrement() const { return std::max(decrement_, plain_decrement_); }

  /// Returns the share of the step, at most 1, at which the first coordinate reaches a kink.
  [[nodiscard]] double distance_to_kink() const {
    double distance = 1;
    for (Index i = 0; i < signs_.size() && model_->has_active_set(); ++i) {
      if (direction_[i] * signs_[i] < 0) distance = std::min(distance, -x_[i] / direction_[i] * (1 + 4 * epsilon));
    }
    return distance;
  }

  void move_trial() {
    trial_ = x_;
    add_scaled(trial_, length_, direction_);
    for (Index i = 0; i < signs_.size(); ++i) {
      if (trial_[i] * signs_[i] < 0) trial_[i] = 0;
    }
  }

  void choose_direction() {
    signs_.resize(0);
    plain_decrement_ = 0;
    is_careful_ = is_careful_ || iterations_ > many_passes;
    if (model_->has_active_set() && !is_careful_ && proximal_step_changes_signs()) {
      if (decrement_ > precision_ * value_) return;
      is_careful_ = true;
    }
    VectorXd slope = gradient_;
    VectorXd free;
    if (!objective_->is_smooth(alpha_)) free = restrict_to_orthant(slope);
    if (model_->has_active_set() && is_careful_) {
      direction_ = careful_step(slope, free);
    } else {
      direction_ = free.size() > 0 ? history_.restricted(free).newton_step(slope, *model_)
                                   : history_.newton_step(slope, *model_);
      if (!history_.empty()) {
        VectorXd plain_step = slope;
        model_->solve(plain_step);
        plain_decrement_ = dot(slope, plain_step);
      }
    }
    // A coordinate may leave zero only downhill.
    for (Index i = 0; i < signs_.size(); ++i) {
      if (x_[i] == 0 && direction_[i] * signs_[i] < 0) direction_[i] = 0;
    }
    decrement_ = -dot(slope, direction_);
  }

  /// Sets the direction to the proximal Newton step. Returns whether that step changes the sign of any coordinate.
  bool proximal_step_changes_signs() {
    direction_ = model_->proximal_point(x_, gradient_);
    bool leaves = false;
    decrement_ = 0;
    for (Index i = 0; i < x_.size(); ++i) {
      const double target = direction_[i];
      leaves = leaves || (objective_->has_kink(i, alpha_) && !(target * x_[i] > 0 || target == x_[i]));
      direction_[i] -= x_[i];
      decrement_ -= gradient_[i] * direction_[i] + alpha_ * objective_->l1()[i] * (std::abs(target) - std::abs(x_[i]));
    }
    return leaves;
  }

  /// Notes the sign that each coordinate with a kink is to keep, and adds the penalty's slope. Returns 1 for the
  /// coordinates that may move, and 0 for the others.
  VectorXd restrict_to_orthant(VectorXd& slope) {
    signs_ = filled(x_.size(), 0);
    VectorXd free = filled(x_.size(), 1);
    for (Index i = 0; i < x_.size(); ++i) {
      if (!objective_->has_kink(i, alpha_)) continue;
      const double l1 = alpha_ * objective_->l1()[i];
      const double steepness = objective_->is_bounded(i) ? -slope[i] : std::abs(slope[i]);
      signs_[i] = std::copysign(1.0, x_[i] != 0 ? x_[i] : -slope[i]);
      if (x_[i] == 0 && ((model_->has_active_set() && !is_careful_) || steepness <= l1)) free[i] = 0;
      slope[i] = free[i] * (slope[i] + l1 * signs_[i]);
    }
    return free;
  }

  /// Newton's step on the free coordinates, less those that it would move from zero the wrong way.
  [[nodiscard]] VectorXd careful_step(const VectorXd& slope, const VectorXd& free) const {
    Indices moving = consecutive(x_.size());
    erase_where(moving, [&](Index i) { return free[i] == 0; });
    while (true) {
      VectorXd step = model_->exact_step(slope, moving);
      const std::size_t before = moving.size();
      erase_where(moving, [&](Index i) { return x_[i] == 0 && step[i] * signs_[i] < 0; });
      if (moving.size() == before) return step;
    }
  }

  const GlmObjective* objective_;
  double alpha_;
  double precision_;
  VectorXd x_;
  VectorXd trial_;
  Index unpenalised_;
  double value_ = infinity;
  VectorXd gradient_;  ///< The gradient of the loss and the ridge.
  VectorXd direction_;
  VectorXd signs_;              ///< The orthant that the step must stay in; empty if the penalty is smooth.
  double decrement_ = 0;        ///< The Newton decrement: twice the fall in the objective that the model predicts.
  double plain_decrement_ = 0;  ///< The same without the secants.
  double length_ = 1;
  SecantHistory history_;
  std::optional<NewtonModel> model_;
  Index iterations_ = 0;
  Index stalled_ = 0;
  /// The active set loses digits on a nearly singular Hessian. At any sign of that, this flag is set, and the steps
  /// become plain Newton steps that stop at each kink.
  bool is_careful_ = false;
  bool is_step_small_ = false;
  bool is_done_ = false;
  double passes_to_go_ = 0;
  bool may_lack_minimum_ = false;
};

}  // namespace foldwise::detail
