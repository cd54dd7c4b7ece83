#pragma once

#include <foldwise/detail/solvers/glm/hessian.hpp>
#include <foldwise/detail/solvers/lasso/active_set.hpp>
#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>

namespace foldwise::detail {

/// A Hessian with one alpha's ridge added, factored. If the penalty has corners, the factor is an active set's.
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
      corners_ = std::make_unique<Corners>(objective, penalised(hessian.blocks()[0], 0, face_damping));
    }
  }

  /// Whether `face_step` decides which coordinates are free.
  [[nodiscard]] bool chooses_face() const { return corners_ != nullptr; }

  /// The minimum of the quadratic model plus the l1 penalty, from `x` where the smooth part has `gradient`.
  [[nodiscard]] VectorXd face_step(const VectorXd& x, const VectorXd& gradient) {
    WorkingSet& set = corners_->set;
    set.with_target = product(set.gram, x);
    add_scaled(set.with_target, -1, gradient);
    if (corners_->face.active().empty()) corners_->active_set.start_from(x);
    const SparseSolution solution = corners_->active_set.solve(alpha_, set.features).value();
    VectorXd target = filled(x.size(), 0);
    for (Index i = 0; i < solution.values.size(); ++i) target[at(solution.features, i)] = solution.values[i];
    return target;
  }

  /// v <- H^-1 v, on the coordinates that the last `face_step` left free.
  void solve(VectorXd& v) const {
    if (corners_ != nullptr) return corners_->face.solve(v);
    if (factors_.empty()) {
      for (Index i = 0; i < v.size(); ++i) v[i] /= diagonal_[i];
    }
    for (Index k = 0; k < std::ssize(factors_); ++k) {
      solve_factored(at(factors_, k), &v[k * objective_.width()]);
    }
    for (Index j = 0; j < objective_.width(); ++j) {
      if (!sums_to_zero(j)) continue;
      double sum = 0;
      for (Index i = j; i < v.size(); i += objective_.width()) sum += v[i];
      for (Index i = j; i < v.size(); i += objective_.width()) v[i] -= sum / to_double(objective_.outputs());
    }
  }

  /// The Newton step on the `free` coordinates alone, with as little damping as can be. Only if `chooses_face()`.
  [[nodiscard]] VectorXd exact_step(const VectorXd& slope, IndexSpan free) const {
    const MatrixXd r = least_damped_factor([&](double damping) {
      MatrixXd block = select(corners_->set.gram, free, free);
      for (Index j = 0; j < block.rows(); ++j) block(j, j) *= (1 + damping) / (1 + face_damping);
      return block;
    });
    VectorXd values = select(slope, free);
    solve_factored(r, values.data());
    VectorXd step = filled(slope.size(), 0);
    for (Index i = 0; i < values.size(); ++i) step[at(free, i)] = -values[i];
    return step;
  }

 private:
  /// Enough that the active set never finds a column dependent.
  static constexpr double face_damping = 2e-8;

  struct Corners {
    Corners(const GlmObjective& objective, MatrixXd matrix)
        : set{consecutive(objective.size()), std::move(matrix), {}, 0},
          penalty(objective.problem().data().caller, 1,
                  {.penalty_factors = as_span(objective.l1()),
                   .positive = objective.settings().positive,
                   .max_iterations = 100 * (objective.size() + 10)},
                  objective.width()),
          face(set),
          active_set(face, set.features, penalty, true) {}

    WorkingSet set;
    ElasticNetPenalty penalty;
    CholeskyFactor face;
    ActiveSet active_set;
  };

  /// Adding one number to a feature's coefficients for all classes changes no probability. Unless the penalty has
  /// corners, the minimum has them sum to zero, and every step keeps them so.
  [[nodiscard]] bool sums_to_zero(Index j) const {
    return objective_.outputs() > 1 && !objective_.has_corner(j, alpha_);
  }

  /// A block that starts at coordinate `first`, with the ridge, and with curvature along the directions of
  /// `sums_to_zero`.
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

  /// Damping changes the steps but not their limit. With no ridge it has to keep collinear features from drifting.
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
  std::unique_ptr<Corners> corners_;
};

}  // namespace foldwise::detail
