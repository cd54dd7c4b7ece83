#pragma once

#include <foldwise/detail/solvers/glm/glm_path.hpp>
#include <foldwise/detail/solvers/glm/log_loss.hpp>
#include <foldwise/linear/elastic_net.hpp>
#include <foldwise/linear/logistic_model.hpp>

namespace foldwise {

/// Minimises the summed log loss + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2), for two classes or, with a
/// softmax, for more. Labels are any whole numbers. The intercepts are not penalised.
struct LogisticRegression {
  /// scikit-learn's 1 / C.
  double alpha = 1;
  double l1_ratio = 0;
  bool fit_intercept = true;
  /// As in `ElasticNet`.
  Numbers penalty_factors = {};
  bool positive = false;
  /// The solver ends well within this fraction of the objective from its minimum.
  double tolerance = 1e-7;
  /// Passes over the rows at one alpha, before `ConvergenceError`.
  Index max_iterations = 10'000;
  /// Rescales the rows' weights so that every class has the same total.
  bool balanced = false;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LogisticModel fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LogisticModel fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] bool simpler_than(const LogisticRegression& other) const {
    return alpha != other.alpha ? alpha > other.alpha : l1_ratio > other.l1_ratio;
  }
  friend bool operator==(const LogisticRegression&, const LogisticRegression&) = default;

  using fast_paths_of = LogisticRegression;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;
  static constexpr bool iterates_over_rows = true;
  [[nodiscard]] bool has_one_minimum() const {
    return l1_ratio < 1 && (penalty_factors.size() == 0 || detail::least_of(penalty_factors) > 0);
  }

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LogisticModel fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::fit_linear<LogisticModel>("LogisticRegression::fit", *this, x, y, context);
  }

  [[nodiscard]] LinearFits solve(const TrainingSet& set) const {
    detail::check_non_negative(set.data().caller, "alpha", alpha);
    return solve_path(set, {&alpha, 1});
  }

  [[nodiscard]] LinearFits solve_path(const TrainingSet& set, std::span<const double> alphas,
                                      const detail::SolveOptions& options = {}) const {
    const detail::Objective goal = objective(set);
    return detail::glm_path(set, *goal.loss, goal.penalty, alphas, options);
  }

  [[nodiscard]] AlphaRange alpha_range(const TrainingSet& set) const {
    const detail::Objective goal = objective(set);
    return detail::glm_alpha_range(set, *goal.loss, goal.penalty);
  }
  [[nodiscard]] detail::Objective objective(const TrainingSet& set) const {
    return {alpha, detail::checked_settings(*this, l1_ratio, set), true, detail::log_loss_on(set, balanced)};
  }
};

}  // namespace foldwise
