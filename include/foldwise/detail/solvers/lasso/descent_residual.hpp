#pragma once

#include <foldwise/detail/data/sparse_columns.hpp>
#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>

namespace foldwise::detail {

/// The function slope t + curvature t^2 / 2.
struct Parabola {
  double slope = 0;
  double curvature = 0;
};

/// The residual y - A w, in a form from which coordinate descent gets one feature's correlation at a time. Its `state`
/// is an affine function of w, so combining states combines their coefficients. It starts at w = 0.
class DescentResidual {
 public:
  explicit DescentResidual(VectorXd state) : state_(std::move(state)) {}

  virtual ~DescentResidual() = default;

  VectorXd& state() { return state_; }

  /// A feature's column times the residual.
  virtual double correlation(Index feature) = 0;
  /// Follows a change of one coefficient.
  virtual void move(Index feature, double change) = 0;
  /// How RSS / 2 changes along a line on which the coefficients of `features` move by `dw`, and so the state by `ds`.
  virtual Parabola along(IndexSpan features, const double* dw, const double* ds) = 0;

 private:
  VectorXd state_;
};

/// Holds the correlations of a working set, and updates them from its Gram matrix. A step does not touch the rows.
class GramResidual final : public DescentResidual {
 public:
  /// Borrows both. `slot_of` gives each feature's place in the set.
  GramResidual(const WorkingSet& set, const Indices& slot_of)
      : DescentResidual(set.with_target), set_(set), slot_of_(slot_of) {}

  double correlation(Index feature) override { return state()[at(slot_of_, feature)]; }

  void move(Index feature, double change) override {
    add_scaled(state().data(), -change, &set_.gram(0, at(slot_of_, feature)), state().size());
  }

  Parabola along(IndexSpan features, const double* dw, const double* ds) override {
    Parabola result;
    for (Index i = 0; i < std::ssize(features); ++i) {
      result.slope -= dw[i] * correlation(at(features, i));
      result.curvature -= dw[i] * ds[at(slot_of_, at(features, i))];
    }
    return result;
  }

 private:
  const WorkingSet& set_;
  const Indices& slot_of_;
};

/// Holds the residual itself, for when the Gram matrix would be too large. Sparse columns are centred implicitly: the
/// residual is the stored rows plus `shift()` times the roots of the weights.
class RowResidual final : public DescentResidual {
 public:
  /// Borrows the problem.
  RowResidual(const CentredProblem& problem, const VectorXd& target)
      : DescentResidual(filled(target.size() + 2, 0)),
        columns_(problem.columns()),
        weight_(problem.weight()),
        rows_(target.size()) {
    std::copy_n(target.data(), rows_, state().data());
    overlap() = dot(target, problem.roots());
  }

  double correlation(Index feature) override {
    const ColumnEntries& column = entries(feature);
    return SparseColumns::stored_dot(column, state().data()) + shift() * column.overlap -
           column.shift * (overlap() + shift() * weight_);
  }

  void move(Index feature, double change) override {
    const ColumnEntries column = entries(feature);
    double* residual = state().data();
    if (column.rows == nullptr) add_scaled(residual, -change, column.values, column.count);
    for (Index e = 0; column.rows != nullptr && e < column.count; ++e)
      residual[column.rows[e]] -= change * column.values[e];
    shift() += change * column.shift;
    overlap() -= change * column.overlap;
  }

  Parabola along(IndexSpan /*features*/, const double* /*dw*/, const double* ds) override {
    return {inner(ds, state().data()), inner(ds, ds)};
  }

 private:
  double& shift() { return state()[rows_]; }
  /// The inner product of the stored rows with the square roots of the weights.
  double& overlap() { return state()[rows_ + 1]; }

  /// A dense column has to be gathered, so the latest is kept for the move that follows its correlation.
  const ColumnEntries& entries(Index feature) {
    if (std::exchange(latest_feature_, feature) != feature) latest_ = columns_.entries(feature, scratch_);
    return latest_;
  }

  /// The inner product of two vectors that are held as the residual is.
  [[nodiscard]] double inner(const double* a, const double* b) const {
    return dot(a, b, rows_) + a[rows_] * b[rows_ + 1] + b[rows_] * (a[rows_ + 1] + a[rows_] * weight_);
  }

  const Columns& columns_;
  double weight_;
  Index rows_;
  Index latest_feature_ = -1;
  ColumnEntries latest_;
  Scratch scratch_;
};

}  // namespace foldwise::detail
