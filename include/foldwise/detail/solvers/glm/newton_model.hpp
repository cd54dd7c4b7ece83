#pragma once

#include <foldwise/detail/solvers/glm/hessian.hpp>
#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>

namespace foldwise::detail {

/// The quadratic model of the objective: a Hessian with one alpha's ridge added, and factored. If the penalty has
/// kinks, an active set minimises the model, as in the proximal Newton method.
class NewtonModel {
 public:
  NewtonModel(const GlmObjective& objective, const GlmHessian& hessian, double alpha)
      : objective_(objective), alpha_(alpha), diagonal_(hessian.diagonal()) {
    add_scaled(diagonal_, alpha, objective.l2());
    if (objective.is_smooth(alpha)) {
      for (const MatrixXd& block : hessian.blocks()) {
        const Index first = std::ssize(factors_) * block.rows();
        factors_.push_back(least_damped_factor([&](double damping) { return penalised(block, first, damping); }));
      }
    } else if (!hessian.blocks().empty()) {
      subproblem_ = std::make_unique<Subproblem>(objective, penalised(hessian.blocks()[0], 0, active_set_damping));
    }
  }

  /// Whether an active set chooses the free coordinates, so that `proximal_point` and `exact_step` can be called.
  [[nodiscard]] bool has_active_set() const { return subproblem_ != nullptr; }

  /// Returns the minimum of the model plus the l1 penalty, built at `x`, where the smooth part has this `gradient`.
  [[nodiscard]] VectorXd proximal_point(const VectorXd& x, const VectorXd& gradient) {
    WorkingSet& set = subproblem_->set;
    set.with_target = product(set.gram, x);
    add_scaled(set.with_target, -1, gradient);
    if (subproblem_->factor.active().empty()) subproblem_->active_set.start_from(x);
    return subproblem_->active_set.solve(alpha_, set.features).value().dense(x.size());
  }

  /// v <- H^-1 v, on the coordinates that the last `proximal_point` left free.
  void solve(VectorXd& v) const {
    if (subproblem_ != nullptr) return subproblem_->factor.solve(v);
    if (factors_.empty()) {
      for (Index i = 0; i < v.size(); ++i) v[i] /= diagonal_[i];
    }
    for (Index k = 0; k < std::ssize(factors_); ++k) solve_factored(at(factors_, k), &v[k * objective_.width()]);
    for (Index j = 0; j < objective_.width(); ++j) {
      if (!sums_to_zero(j)) continue;
      double sum = 0;
      for (Index i = j; i < v.size(); i += objective_.width()) sum += v[i];
      for (Index i = j; i < v.size(); i += objective_.width()) v[i] -= sum / to_double(objective_.outputs());
    }
  }

  /// Returns the Newton step on the `free` coordinates alone, with the least damping that works.
  [[nodiscard]] VectorXd exact_step(const VectorXd& slope, IndexSpan free) const {
    const MatrixXd r = least_damped_factor([&](double damping) {
      MatrixXd block = select(subproblem_->set.gram, free, free);
      for (Index j = 0; j < block.rows(); ++j) block(j, j) *= (1 + damping) / (1 + active_set_damping);
      return block;
    });
    VectorXd values = select(slope, free);
    solve_factored(r, values.data());
    VectorXd step = filled(slope.size(), 0);
    for (Index i = 0; i < values.size(); ++i) step[at(free, i)] = -values[i];
    return step;
  }

 private:
  /// This damping is enough that the active set never finds a column dependent.
  static constexpr double active_set_damping = 2e-8;

  /// The model posed as a lasso, with the active set that solves it.
  struct Subproblem {
    Subproblem(const GlmObjective& objective, MatrixXd matrix)
        : set{consecutive(objective.size()), std::move(matrix), {}, 0},
          penalty(objective.problem().data().caller, 1,
                  {.penalty_factors = as_span(objective.l1()),
                   .positive = objective.settings().positive,
                   .max_iterations = 100 * (objective.size() + 10)},
                  objective.width()),
          factor(set),
          active_set(factor, set.features, penalty, true) {}

    WorkingSet set;
    ElasticNetPenalty penalty;
    CholeskyFactor factor;
    ActiveSet active_set;
  };

  /// Adding one number to a feature's coefficients for all the outputs does not change the loss. Unless the penalty has
  /// kinks, those coefficients sum to zero at the minimum, and every step keeps them so.
  [[nodiscard]] bool sums_to_zero(Index j) const { return objective_.outputs() > 1 && !objective_.has_kink(j, alpha_); }

  /// Adds the ridge and the damping to a block that starts at coordinate `first`. It also adds curvature along the
  /// directions of `sums_to_zero`, where the loss has none.
  [[nodiscard]] MatrixXd penalised(MatrixXd block, Index first, double damping) const {
    const Index width = objective_.width();
    for (Index j = 0; block.rows() > width && j < width; ++j) {
      if (!sums_to_zero(j)) continue;
      double least = infinity;
      for (Index i = j; i < block.rows(); i += width) least = std::min(least, block(i, i));
      for (Index a = j; a < block.rows(); a += width) {
        for (Index b = j; b < block.rows(); b += width) block(a, b) += least;
      }
    }
    for (Index j = 0; j < block.rows(); ++j) {
      block(j, j) =
          (1 + damping) * (block(j, j) + alpha_ * objective_.l2()[first + j] + square(epsilon) * diagonal_[first + j]);
    }
    return block;
  }

  /// Factors with the least damping that works, which changes the steps but not their limit. Without a ridge, more is
  /// needed to keep collinear features from drifting.
  [[nodiscard]] MatrixXd least_damped_factor(Callback<MatrixXd(double)> damped) const {
    for (double damping = alpha_ > 0 ? 1e-14 : 1e-11; damping < 1; damping *= 100) {  // NOLINT(cert-flp30-c)
      MatrixXd r = damped(damping);
      if (cholesky_in_place(r)) return r;
    }
    throw ConvergenceError(
        join({objective_.problem().data().caller, ": the Hessian cannot be factored at alpha ", alpha_}));
  }

  const GlmObjective& objective_;
  double alpha_;
  VectorXd diagonal_;
  std::vector<MatrixXd> factors_;
  std::unique_ptr<Subproblem> subproblem_;
};

/// The last few steps of a descent with the changes of its gradient, which correct a model of the Hessian (L-BFGS).
class SecantHistory {
 public:
  [[nodiscard]] bool empty() const { return secants_.empty(); }
  void clear() { secants_.clear(); }

  void add(const VectorXd& from, const VectorXd& to, const VectorXd& gradient_from, const VectorXd& gradient_to) {
    constexpr std::size_t memory = 12;
    if (secants_.size() == memory) secants_.erase(secants_.begin());
    MatrixXd secant(to.size(), 2);
    for (Index i = 0; i < to.size(); ++i) {
      secant(i, 0) = to[i] - from[i];
      secant(i, 1) = gradient_to[i] - gradient_from[i];
    }
    secants_.push_back(std::move(secant));
  }

  /// Returns the history of the coordinates where `free` is 1. Its other elements must be 0.
  [[nodiscard]] SecantHistory restricted(const VectorXd& free) const {
    SecantHistory result = *this;
    for (MatrixXd& secant : result.secants_) {
      for (Index k = 0; k < 2; ++k) set_products(&secant(0, k), &secant(0, k), free.data(), free.size());
    }
    return result;
  }

  /// Returns the corrected Newton step for the gradient `v`, by the two-loop recursion. The model is first rescaled to
  /// agree with the latest secant.
  [[nodiscard]] VectorXd newton_step(VectorXd v, const NewtonModel& model) const {
    const Index size = v.size();
    VectorXd curvatures(std::ssize(secants_));
    VectorXd shares(curvatures.size());
    double scale = 0;
    for (Index k = shares.size() - 1; k >= 0; --k) {
      curvatures[k] = dot(step(k), change(k), size);
      if (!(curvatures[k] > 0)) continue;
      shares[k] = dot(step(k), v.data(), size) / curvatures[k];
      add_scaled(v.data(), -shares[k], change(k), size);
      if (scale != 0) continue;
      VectorXd solved = to_matrix(view(at(secants_, k)).column_range(1, 1));
      model.solve(solved);
      scale = curvatures[k] / dot(solved.data(), change(k), size);
    }
    model.solve(v);
    set_scaled(v.data(), scale > 0 ? scale : 1, v.data(), size);
    for (Index k = 0; k < shares.size(); ++k) {
      if (curvatures[k] > 0)
        add_scaled(v.data(), shares[k] - dot(change(k), v.data(), size) / curvatures[k], step(k), size);
    }
    set_scaled(v.data(), -1, v.data(), size);
    return v;
  }

 private:
  [[nodiscard]] const double* step(Index k) const { return &at(secants_, k)(0, 0); }
  [[nodiscard]] const double* change(Index k) const { return &at(secants_, k)(0, 1); }

  std::vector<MatrixXd> secants_;
};

}  // namespace foldwise::detail
