#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>

namespace foldwise::detail {

/// Ridge by conjugate gradients on the normal equations, which touch A only through products with vectors.
class ConjugateGradient {
 public:
  /// As a `last_resort` it goes on for longer, and rescales the columns wherever the solution is unique.
  ConjugateGradient(const CentredProblem& problem, bool last_resort)
      : problem_(problem), last_resort_(last_resort), all_(consecutive(problem.features())) {}

  /// Sets column `alpha * targets + target` of the `result` to that pair's coefficients, for the descending `alphas`.
  /// Returns false if the iteration does not converge.
  bool solve(std::span<const double> alphas, MatrixXd& result) {
    const MatrixXd targets = problem_.read(problem_.target_columns());
    result = allocate(problem_.features(), std::ssize(alphas) * targets.cols());
    for (Index t = 0; t < targets.cols(); ++t) {
      VectorXd w = filled(problem_.features(), 0);
      bool was_rescaled = false;
      for (Index a = 0; a < std::ssize(alphas); ++a) {
        const double alpha = at(alphas, a);
        // Rescaling the columns speeds the iteration, but leads to the minimum norm in other units. That matters only
        // where the penalty is too small to pull the solution back and A is rank deficient.
        const bool rescale =
            (last_resort_ && alpha > 0) || (lengths_differ(alpha) && (penalty_decides(alpha) || has_full_rank()));
        if (!rescale && was_rescaled) w = filled(w.size(), 0);
        was_rescaled = rescale;
        if (!descend(to_matrix(view(targets).column_range(t, 1)), alpha, rescale, w)) return false;
        std::copy_n(w.data(), w.size(), view(result).column(a * targets.cols() + t));
      }
    }
    return true;
  }

 private:
  static constexpr double tolerance = 1e-13;

  /// Whether the columns' lengths differ enough to rescale them. On wide data that takes a large difference, because
  /// the rescaled iterates leave the span of the rows.
  [[nodiscard]] bool lengths_differ(double alpha) const {
    const VectorXd lengths = select(problem_.norms(), problem_.varying());
    return !problem_.is_wide() ||
           square(greatest_of(lengths)) > 100 * (alpha + dot(lengths, lengths) / to_double(lengths.size()));
  }

  /// Whether the penalty is large enough to make the solution unique to working precision.
  [[nodiscard]] bool penalty_decides(double alpha) const {
    return alpha > 1e-6 * square(greatest_of(select(problem_.norms(), all_)));
  }

  /// Whether random coefficients can be recovered from their predictions.
  bool has_full_rank() {
    if (problem_.is_wide() || std::exchange(knows_rank_, true)) return has_full_rank_;
    Random random(1);
    VectorXd truth = filled(problem_.features(), 0);
    for (const Index j : problem_.varying()) truth[j] = random.symmetric() / problem_.norms()[j];
    VectorXd found = filled(problem_.features(), 0);
    has_full_rank_ = descend(times_a(truth), 0, true, found);
    for (const Index j : all_) has_full_rank_ &= std::abs(found[j] - truth[j]) * problem_.norms()[j] < 1e-7;
    return has_full_rank_;
  }

  [[nodiscard]] VectorXd times_a(const VectorXd& w) const {
    VectorXd result = filled(problem_.rows(), 0);
    problem_.columns().add_combination(result, all_, w, 1);
    return result;
  }

  /// Stops when every column is orthogonal to the residual, to within `tolerance` of the sizes of the terms.
  bool descend(const VectorXd& y, double alpha, bool rescale, VectorXd& w) const {
    const Index most_iterations = last_resort_ ? 100'000 : 3'000;
    const Index p = w.size();
    VectorXd inverse_squares = filled(p, 0);
    for (const Index j : problem_.varying()) inverse_squares[j] = 1 / (square(problem_.norms()[j]) + alpha);
    VectorXd residual = y;
    add_scaled(residual, -1, times_a(w));
    VectorXd direction = filled(p, 0);
    VectorXd image = filled(y.size(), 0);  // A times the direction
    const VectorXd scales = rescale ? inverse_squares : filled(p, 1);
    VectorXd gradient(p);
    VectorXd scaled(p);
    const double enough = square(tolerance) * dot(y, y) * std::sqrt(to_double(p));
    double previous = infinity;
    for (Index iteration = 0; iteration < most_iterations; ++iteration) {
      problem_.data().poll();
      set_scaled(gradient.data(), -alpha, w.data(), p);
      const VectorXd step_image = problem_.columns().correlate_and_combine(residual, scales, gradient);
      set_products(scaled.data(), gradient.data(), inverse_squares.data(), p);
      if (dot(scaled.data(), gradient.data(), p) <= enough) return true;
      const double* step = rescale ? scaled.data() : gradient.data();
      const double current = dot(step, gradient.data(), p);
      set_scaled(direction.data(), current / previous, direction.data(), p);
      add_scaled(direction.data(), 1, step, p);
      set_scaled(image.data(), current / previous, image.data(), image.size());
      add_scaled(image, 1, step_image);
      previous = current;
      const double length =
          dot(direction.data(), gradient.data(), p) / (dot(image, image) + alpha * dot(direction, direction));
      add_scaled(w, length, direction);
      add_scaled(residual, -length, image);
    }
    return false;
  }

  const CentredProblem& problem_;
  bool last_resort_;
  Indices all_;
  bool knows_rank_ = false;
  bool has_full_rank_ = false;
};

}  // namespace foldwise::detail
