#pragma once

#include <foldwise/detail/solvers/lasso/elastic_net_path.hpp>
#include <foldwise/linear/linear_model.hpp>

namespace foldwise {

/// Minimises RSS / 2n + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2). The intercept is not penalised.
struct ElasticNet {
  double alpha = 1;
  double l1_ratio = 0.5;
  bool fit_intercept = true;
  /// One per feature, multiplying its penalty; 0 leaves it unpenalised, and infinity keeps it at 0. Empty means all
  /// ones.
  Numbers penalty_factors = {};
  /// Forbids negative coefficients.
  bool positive = false;
  /// The duality gap that is accepted, as a fraction of the intercept-only objective.
  double tolerance = 1e-7;
  /// Newton steps or sweeps at one alpha, before `ConvergenceError`.
  Index max_iterations = 100'000;
  LassoSolver solver = LassoSolver::automatic;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LinearModel fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LinearModel fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] bool simpler_than(const ElasticNet& other) const {
    return alpha != other.alpha ? alpha > other.alpha : l1_ratio > other.l1_ratio;
  }
  friend bool operator==(const ElasticNet&, const ElasticNet&) = default;

  using fast_paths_of = ElasticNet;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LinearModel fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::fit_linear<LinearModel>("ElasticNet::fit", *this, x, y, context);
  }

  [[nodiscard]] LinearFits solve(const TrainingSet& set) const {
    detail::check_non_negative(set.data().caller, "alpha", alpha);
    return solve_path(set, {&alpha, 1});
  }

  [[nodiscard]] LinearFits solve_path(const TrainingSet& set, std::span<const double> alphas,
                                      const detail::SolveOptions& options = {}) const {
    return detail::elastic_net_path(set, detail::checked_settings(*this, l1_ratio, set), alphas, options);
  }

  [[nodiscard]] AlphaRange alpha_range(const TrainingSet& set) const {
    return detail::elastic_net_alpha_range(set, detail::checked_settings(*this, l1_ratio, set));
  }
  [[nodiscard]] detail::Objective objective(const TrainingSet& set) const {
    return {.alpha = alpha, .penalty = detail::checked_settings(*this, l1_ratio, set)};
  }
};

}  // namespace foldwise
