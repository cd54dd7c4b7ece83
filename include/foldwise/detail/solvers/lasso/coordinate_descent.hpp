#pragma once

#include <foldwise/detail/solvers/lasso/descent_residual.hpp>

namespace foldwise::detail {

/// Cyclic coordinate descent, which sets each coefficient in turn to its best value given the others. It starts each
/// alpha on the line through the last two solutions, and every few sweeps extrapolates from the iterates (Anderson
/// acceleration).
class CoordinateDescent {
 public:
  /// Borrows the problem and the penalty. `use` must be called before `solve`.
  CoordinateDescent(const CentredProblem& problem, const ElasticNetPenalty& penalty, const SparseSolution& start)
      : problem_(problem), penalty_(penalty), w_(start.dense(problem.features())) {}

  /// Goes on from the current coefficients with a fresh residual.
  void use(std::unique_ptr<DescentResidual> residual) {
    residual_ = std::move(residual);
    for (const Index j : problem_.varying()) {
      if (w_[j] != 0) residual_->move(j, w_[j]);
    }
  }

  /// Makes every later solution ten times more accurate. Returns false once rounding error is all that is left.
  bool tighten() { return (accuracy_ /= 10) > epsilon; }

  /// `candidates` ascend, and include the features of the last solution.
  SparseSolution solve(double alpha, IndexSpan candidates) {
    follow_path(alpha, candidates);
    Indices support;
    Indices outside;
    Index iterations = 0;
    for (bool settled = false; !settled;) {
      support.clear();
      outside.clear();
      for (const Index j : candidates) (w_[j] != 0 ? support : outside).push_back(j);
      set_thresholds(support);
      settled = sweep(outside) && iterations > 0;
      for (const Index j : outside) {
        if (w_[j] != 0) support.push_back(j);
      }
      if (!settled) converge(support, iterations);
    }
    SparseSolution solution;
    for (const Index j : support) {
      if (w_[j] != 0) solution.add(j, w_[j]);
    }
    return solution;
  }

 private:
  static constexpr Index memory = 5;  ///< The sweeps between extrapolations.

  /// Extends the line through the last two solutions, except that a coefficient stops at zero.
  void follow_path(double alpha, IndexSpan candidates) {
    const double step = (alpha - alpha_) / (alpha_ - earlier_alpha_);
    VectorXd w = w_;
    for (const Index j : candidates) {
      if (!(step > 0 && step < 2) || w[j] == 0) continue;
      const double extended = w[j] + step * (w[j] - earlier_w_[j]);
      set(j, extended * w[j] > 0 ? extended : 0);
    }
    earlier_w_ = std::move(w);
    earlier_alpha_ = std::exchange(alpha_, alpha);
  }

  /// Sets the violation that a sweep tolerates. The duality gap is at most about twice the l1 penalty times the worst
  /// relative violation.
  void set_thresholds(IndexSpan support) {
    const double target_length = problem_.target_length();
    double penalty = 0;
    rounding_scale_ = target_length;
    for (const Index j : support) {
      penalty += alpha_ * penalty_.l1(j) * std::abs(w_[j]);
      rounding_scale_ += std::abs(w_[j]) * problem_.norms()[j];
    }
    const double gap = accuracy_ * penalty_.settings().tolerance * square(target_length) / 2;
    relative_violation_ = gap / std::max(penalty, 1e-3 * square(target_length));
  }

  void set(Index j, double value) { residual_->move(j, value - std::exchange(w_[j], value)); }

  /// Minimises along each of the `features` in turn. Returns whether all were already within the tolerance.
  bool sweep(IndexSpan features) {
    bool settled = true;
    for (const Index j : features) {
      const double correlation = residual_->correlation(j);
      const double length = problem_.norms()[j];
      const double l1 = alpha_ * penalty_.l1(j);
      const double curvature = square(length) + alpha_ * penalty_.l2(j);
      const double unpenalised = correlation + square(length) * w_[j];
      const double excess = penalty_.steepness(unpenalised) - l1;
      const double value = excess > 0 ? std::copysign(excess / curvature, unpenalised) : 0;
      if (value == w_[j]) continue;
      const double allowed = relative_violation_ * l1 + correlation_rounding / 8 * length * rounding_scale_;
      settled = settled && std::abs(value - w_[j]) * curvature <= allowed;
      set(j, value);
    }
    return settled;
  }

  /// Sweeps over the `support` until it is within the tolerance.
  void converge(IndexSpan support, Index& iterations) {
    MatrixXd steps(std::ssize(support), memory);
    MatrixXd iterates(std::ssize(support), memory);
    const VectorXd& state = residual_->state();
    states_.resize(state.size(), memory);
    for (Index k = 0;; k = (k + 1) % memory) {
      penalty_.count_iteration(iterations, alpha_);
      for (Index i = 0; i < steps.rows(); ++i) steps(i, k) = w_[at(support, i)];
      if (sweep(support)) return;
      for (Index i = 0; i < steps.rows(); ++i) {
        iterates(i, k) = w_[at(support, i)];
        steps(i, k) = (iterates(i, k) - steps(i, k)) * problem_.norms()[at(support, i)];
      }
      std::copy_n(state.data(), state.size(), &states_(0, k));
      if (k + 1 == memory && !extrapolate(support, steps, iterates)) follow_drift(support, iterates);
    }
  }

  /// Moves to the affine combination of the iterates that has the shortest step, if that lowers the objective.
  /// Returns whether it did.
  bool extrapolate(IndexSpan support, const MatrixXd& steps, const MatrixXd& iterates) {
    MatrixXd r = gram(steps);
    for (Index k = 0; k < memory; ++k) r(k, k) *= 1 + 1e-10;
    if (!cholesky_in_place(r)) return false;
    VectorXd shares = filled(memory, 1);
    solve_factored(r, shares.data());
    set_scaled(shares.data(), 1 / sum_of(shares), shares.data(), memory);
    // The combination is formed from differences with the last iterate, so that large shares multiply small numbers.
    const auto change = [&](MatrixXd history) {
      for (Index k = 0; k + 1 < memory; ++k)
        add_scaled(view(history).column(k), -1, view(history).column(memory - 1), history.rows());
      return product(view(history).column_range(0, memory - 1), view(shares).row_range(0, memory - 1));
    };
    const MatrixXd dw = change(iterates);
    const MatrixXd ds = change(states_);
    const Parabola loss = residual_->along(support, dw.data(), ds.data());
    double rise = loss.slope + loss.curvature / 2;
    for (Index i = 0; i < dw.rows(); ++i) {
      const Index j = at(support, i);
      const double moved = w_[j] + dw(i, 0);
      if (penalty_.settings().positive && moved < 0) return false;
      rise += alpha_ *
              (penalty_.l1(j) * (std::abs(moved) - std::abs(w_[j])) + penalty_.l2(j) * dw(i, 0) * (moved + w_[j]) / 2);
    }
    if (!(rise < 0)) return false;
    for (Index i = 0; i < dw.rows(); ++i) w_[at(support, i)] += dw(i, 0);
    add_scaled(residual_->state().data(), 1, ds.data(), ds.size());
    return true;
  }

  /// Where the support's columns are dependent, every sweep takes nearly the same small step, until a coefficient
  /// reaches zero. This function follows that direction to the minimum on its line, or to the first such zero.
  void follow_drift(IndexSpan support, const MatrixXd& iterates) {
    const auto drift_of = [](const MatrixXd& history) {
      VectorXd drift = to_matrix(view(history).column_range(memory - 1, 1));
      add_scaled(drift.data(), -1, history.data(), drift.size());
      return drift;
    };
    const VectorXd dw = drift_of(iterates);
    Parabola objective = residual_->along(support, dw.data(), drift_of(states_).data());
    const auto distance_to_zero = [&](Index i) {
      return w_[at(support, i)] * dw[i] < 0 ? -w_[at(support, i)] / dw[i] : infinity;
    };
    double distance = infinity;
    for (Index i = 0; i < dw.size(); ++i) {
      const Index j = at(support, i);
      if (w_[j] == 0 && dw[i] != 0) return;
      objective.slope += alpha_ * (std::copysign(penalty_.l1(j), w_[j]) + penalty_.l2(j) * w_[j]) * dw[i];
      objective.curvature += alpha_ * penalty_.l2(j) * square(dw[i]);
      distance = std::min(distance, distance_to_zero(i));
    }
    if (objective.curvature > 0) distance = std::min(distance, -objective.slope / objective.curvature);
    if (!(objective.slope < 0 && distance > 1 && distance < infinity)) return;
    // The move may be far longer than the drift, whose rounding error it would magnify, so it is made afresh.
    for (Index i = 0; i < dw.size(); ++i)
      set(at(support, i), distance_to_zero(i) <= distance ? 0 : w_[at(support, i)] + distance * dw[i]);
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;

  VectorXd w_;
  std::unique_ptr<DescentResidual> residual_;
  double alpha_ = not_a_number;
  VectorXd earlier_w_;

  double earlier_alpha_ = not_a_number;
  double accuracy_ = 1;
  double relative_violation_ = 0;
  double rounding_scale_ = 0;
  MatrixXd states_;  ///< Of the residual, after each of the last few sweeps.
};

}  // namespace foldwise::detail
