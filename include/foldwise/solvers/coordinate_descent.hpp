#pragma once

#include <foldwise/solvers/gram_face.hpp>
#include <foldwise/solvers/sparse_penalty.hpp>

namespace foldwise::detail {

/// Cyclic coordinate descent on the residual, for supports too large to factor. It starts each alpha on the line
/// through the last two solutions, and every few sweeps extrapolates from the iterates (Anderson acceleration).
class CoordinateDescent {
 public:
  CoordinateDescent(const Problem& problem, const SparsePenalty& penalty, const VectorXd& target,
                    const SparseSolution& start)
      : problem_(problem),
        penalty_(penalty),
        columns_(problem.columns()),
        rows_(target.size()),
        w_(filled(problem.features(), 0)),
        residual_(filled(rows_ + 2, 0)) {
    std::copy_n(target.data(), rows_, residual_.data());
    columns_.add_combination(view(residual_).row_range(0, rows_), start.features, start.values, -1);
    overlap() = dot(residual_.data(), problem.roots().data(), rows_);
    for (Index i = 0; i < start.values.size(); ++i) w_[at(start.features, i)] = start.values[i];
  }

  /// Makes every later solution ten times more accurate. Returns false once rounding error is all that is left.
  bool tighten() { return (accuracy_ /= 10) > epsilon; }

  /// `candidates` ascend, and include the features of the last solution.
  SparseSolution solve(double alpha, IndexSpan candidates) {
    follow_path(alpha);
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
    std::erase_if(support, [&](Index j) { return w_[j] == 0; });
    return {support, select(w_, support)};
  }

 private:
  static constexpr Index memory = 5;

  // Implicit centring: the residual is its stored rows plus `lift` times the roots of the weights.
  double& lift() { return residual_[rows_]; }
  /// The stored rows times the roots.
  double& overlap() { return residual_[rows_ + 1]; }

  void follow_path(double alpha) {
    const double step = (alpha - alpha_) / (alpha_ - earlier_alpha_);
    VectorXd w = w_;
    VectorXd residual = residual_;
    if (step > 0 && step < 2) {
      add_scaled(residual_, step, residual);
      add_scaled(residual_, -step, earlier_residual_);
      for (Index j = 0; j < w_.size(); ++j) {
        w_[j] += step * (w[j] - earlier_w_[j]);
        if (w_[j] != 0 && w_[j] * w[j] <= 0) set(j, columns_.entries(j, scratch_), 0);
      }
    }
    earlier_w_ = std::move(w);
    earlier_residual_ = std::move(residual);
    earlier_alpha_ = std::exchange(alpha_, alpha);
  }

  /// The duality gap is at most about twice the l1 penalty times the worst relative violation.
  void set_thresholds(IndexSpan support) {
    const double target_length = problem_.norms()[problem_.features()];
    double penalty = 0;
    reach_ = target_length;
    for (const Index j : support) {
      penalty += alpha_ * penalty_.l1(j) * std::abs(w_[j]);
      reach_ += std::abs(w_[j]) * problem_.norms()[j];
    }
    const double gap = accuracy_ * penalty_.settings().tolerance * square(target_length) / 2;
    relative_violation_ = gap / std::max(penalty, 1e-3 * square(target_length));
  }

  void set(Index j, const ColumnEntries& column, double value) {
    const double change = value - std::exchange(w_[j], value);
    double* residual = residual_.data();
    if (column.rows == nullptr) add_scaled(residual, -change, column.values, column.count);
    for (Index e = 0; column.rows != nullptr && e < column.count; ++e)
      residual[column.rows[e]] -= change * column.values[e];
    lift() += change * column.shift;
    overlap() -= change * column.overlap;
  }

  /// Returns whether each coordinate was already as good as needed.
  bool sweep(IndexSpan features) {
    const double weight = problem_.weight();
    bool settled = true;
    for (const Index j : features) {
      const ColumnEntries column = columns_.entries(j, scratch_);
      const double correlation = SparseColumns::stored_dot(column, residual_.data()) + lift() * column.overlap -
                                 column.shift * (overlap() + lift() * weight);
      const double length = problem_.norms()[j];
      const double l1 = alpha_ * penalty_.l1(j);
      const double curvature = square(length) + alpha_ * penalty_.l2(j);
      const double unpenalised = correlation + square(length) * w_[j];
      const double excess = penalty_.draw(unpenalised) - l1;
      const double value = excess > 0 ? std::copysign(excess / curvature, unpenalised) : 0;
      if (value == w_[j]) continue;
      const double allowed = relative_violation_ * l1 + correlation_rounding / 8 * length * reach_;
      settled = settled && std::abs(value - w_[j]) * curvature <= allowed;
      set(j, column, value);
    }
    return settled;
  }

  void converge(IndexSpan support, Index& iterations) {
    MatrixXd steps(std::ssize(support), memory);
    MatrixXd iterates(std::ssize(support), memory);
    residuals_.resize(residual_.size(), memory);
    for (Index k = 0;; k = (k + 1) % memory) {
      penalty_.count_iteration(iterations, alpha_);
      for (Index i = 0; i < steps.rows(); ++i) steps(i, k) = w_[at(support, i)];
      if (sweep(support)) return;
      for (Index i = 0; i < steps.rows(); ++i) {
        iterates(i, k) = w_[at(support, i)];
        steps(i, k) = (iterates(i, k) - steps(i, k)) * problem_.norms()[at(support, i)];
      }
      std::copy_n(residual_.data(), residual_.size(), &residuals_(0, k));
      if (k + 1 == memory) extrapolate(support, steps, iterates);
    }
  }

  /// Moves to the affine combination of the iterates that has the shortest step, if that lowers the objective.
  void extrapolate(IndexSpan support, const MatrixXd& steps, const MatrixXd& iterates) {
    MatrixXd r = gram(steps);
    for (Index k = 0; k < memory; ++k) r(k, k) *= 1 + 1e-10;
    if (!cholesky_in_place(r)) return;
    VectorXd shares = filled(memory, 1);
    solve_factored(r, shares.data());
    set_scaled(shares.data(), 1 / sum_of(shares), shares.data(), memory);
    // As changes from the last iterate, so that large shares multiply small numbers.
    const auto change = [&](MatrixXd history) {
      for (Index k = 0; k + 1 < memory; ++k)
        add_scaled(view(history).column(k), -1, view(history).column(memory - 1), history.rows());
      return product(view(history).column_range(0, memory - 1), view(shares).row_range(0, memory - 1));
    };
    const MatrixXd dw = change(iterates);
    const MatrixXd dr = change(residuals_);
    const double* d = dr.data();
    double rise = inner(d, residual_.data()) + inner(d, d) / 2;
    for (Index i = 0; i < dw.rows(); ++i) {
      const Index j = at(support, i);
      const double moved = w_[j] + dw(i, 0);
      if (penalty_.settings().positive && moved < 0) return;
      rise += alpha_ *
              (penalty_.l1(j) * (std::abs(moved) - std::abs(w_[j])) + penalty_.l2(j) * dw(i, 0) * (moved + w_[j]) / 2);
    }
    if (!(rise < 0)) return;
    for (Index i = 0; i < dw.rows(); ++i) w_[at(support, i)] += dw(i, 0);
    add_scaled(residual_.data(), 1, d, residual_.size());
  }

  /// The inner product of two vectors that are held as the residual is.
  [[nodiscard]] double inner(const double* a, const double* b) const {
    return dot(a, b, rows_) + a[rows_] * b[rows_ + 1] + b[rows_] * (a[rows_ + 1] + a[rows_] * problem_.weight());
  }

  const Problem& problem_;
  const SparsePenalty& penalty_;
  const Columns& columns_;
  Index rows_;
  VectorXd w_;
  VectorXd residual_;
  double alpha_ = not_a_number;
  VectorXd earlier_w_;
  VectorXd earlier_residual_;
  double earlier_alpha_ = not_a_number;
  double accuracy_ = 1;
  double relative_violation_ = 0;
  double reach_ = 0;
  MatrixXd residuals_;
  Scratch scratch_;
};

}  // namespace foldwise::detail
