#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>

namespace foldwise::detail {

/// The Euclidean norm, even where its square would underflow or overflow.
inline double safe_norm(const double* x, Index size) {
  double largest = 0;
  for (Index i = 0; i < size; ++i) largest = std::max(largest, std::abs(x[i]));
  double sum = 0;
  for (Index i = 0; i < size && largest > 0; ++i) sum += square(x[i] / largest);
  return largest * std::sqrt(sum);
}

/// Estimates the greatest eigenvalue of A' A by power iteration. The estimate is low, but a descent tolerates a factor
/// of 2, and the chance of a greater error halves with each iteration.
inline double greatest_eigenvalue(Index size, Callback<VectorXd(const VectorXd&)> multiply) {
  Random random(0);
  VectorXd v(size);
  for (double& element : v) element = random.symmetric();
  double length = safe_norm(v.data(), size);
  for (int iteration = 0; iteration < 40 && length > 0; ++iteration) {
    set_scaled(v.data(), 1 / length, v.data(), size);
    v = multiply(v);
    length = safe_norm(v.data(), size);
  }
  return length;
}

/// RSS / 2n of a problem's varying features, from moments if those are smaller than the rows.
class SquaredLoss {
 public:
  explicit SquaredLoss(const CentredProblem& problem) : problem_(problem), size_(std::ssize(problem.varying())) {
    if (problem.set().suits_moments()) gram_ = problem.gram(problem.with_targets(problem.varying()));
  }

  /// Returns the loss and sets its gradient. With a `target` of 0, y counts as zero, so the gradient is the Hessian
  /// times w.
  double operator()(const VectorXd& w, VectorXd& gradient, double target = 1) const {
    const double n = problem_.weight();
    if (gram_.size() > 0) {
      VectorXd combination = filled(size_ + 1, -target);
      std::copy_n(w.data(), size_, combination.data());
      const MatrixXd products = product(gram_, combination);
      set_scaled(gradient.data(), 1 / n, products.data(), size_);
      return std::max(dot(products.data(), combination.data(), size_ + 1), 0.0) / (2 * n);
    }
    MatrixXd residuals = problem_.read(problem_.target_columns());
    set_scaled(residuals.data(), -target, residuals.data(), residuals.size());
    problem_.columns().add_combination(residuals, problem_.varying(), w, 1);
    set_scaled(gradient.data(), 1 / n, problem_.columns().correlate(residuals, problem_.varying()).data(), size_);
    return dot(residuals.data(), residuals.data(), residuals.size()) / (2 * n);
  }

  /// The greatest eigenvalue of the Hessian.
  [[nodiscard]] double curvature() const {
    return greatest_eigenvalue(size_, [this](const VectorXd& v) {
      VectorXd result(size_);
      (*this)(v, result, 0);
      return result;
    });
  }

 private:
  const CentredProblem& problem_;
  Index size_;
  MatrixXd gram_;
};

}  // namespace foldwise::detail
