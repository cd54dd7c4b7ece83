#pragma once

#include <foldwise/linear/elastic_net.hpp>

namespace foldwise {

/// Minimises RSS / 2n + alpha |w|_1. The intercept is not penalised. The other settings are those of `ElasticNet`.
struct Lasso {
  double alpha = 1;
  bool fit_intercept = true;
  Numbers penalty_factors = {};
  bool positive = false;
  double tolerance = 1e-7;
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

  [[nodiscard]] bool simpler_than(const Lasso& other) const { return alpha > other.alpha; }
  friend bool operator==(const Lasso&, const Lasso&) = default;

  using fast_paths_of = Lasso;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] LinearModel fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::fit_linear<LinearModel>("Lasso::fit", *this, x, y, context);
  }

  [[nodiscard]] LinearFits solve(const TrainingSet& set) const {
    detail::check_non_negative(set.data().caller, "alpha", alpha);
    return solve_path(set, {&alpha, 1});
  }

  [[nodiscard]] LinearFits solve_path(const TrainingSet& set, std::span<const double> alphas,
                                      const detail::SolveOptions& options = {}) const {
    return detail::elastic_net_path(set, detail::checked_settings(*this, 1, set), alphas, options);
  }

  [[nodiscard]] AlphaRange alpha_range(const TrainingSet& set) const {
    return detail::elastic_net_alpha_range(set, detail::checked_settings(*this, 1, set));
  }
  [[nodiscard]] detail::Objective objective(const TrainingSet& set) const {
    return {.alpha = alpha, .penalty = detail::checked_settings(*this, 1, set)};
  }
};

}  // namespace foldwise
