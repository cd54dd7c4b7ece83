#pragma once

#include <foldwise/detail/solvers/ridge/ridge_path.hpp>
#include <foldwise/linear/linear_model.hpp>

namespace foldwise {

/// Minimises RSS + alpha |w|^2, in closed form. The intercept is not penalised.
struct Ridge {
  double alpha = 1;
  bool fit_intercept = true;

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] bool simpler_than(const Ridge& other) const { return alpha > other.alpha; }
  friend bool operator==(const Ridge&, const Ridge&) = default;

  using fast_paths_of = Ridge;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;
  static constexpr bool accepts_multiple_targets = true;
  static constexpr bool leave_one_out_refits_map = true;

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    if constexpr (DenseData<X>) {
      return detail::fit_linear<LinearModelFor<Y>>("Ridge::fit", detail::DenseRidge{alpha, fit_intercept}, x, y,
                                                   context);
    } else {
      return detail::fit_linear<LinearModelFor<Y>>("Ridge::fit", *this, x, y, context);
    }
  }

  [[nodiscard]] LinearFits solve(const TrainingSet& set) const {
    detail::check_non_negative(set.data().caller, "alpha", alpha);
    return solve_path(set, {&alpha, 1});
  }

  [[nodiscard]] LinearFits solve_path(const TrainingSet& set, std::span<const double> alphas,
                                      const detail::SolveOptions& options = {}) const {
    return detail::ridge_path(set, fit_intercept, alphas, options);
  }

  void leave_one_out(const LeaveOneOutRequest& request) const { detail::ridge_leave_one_out(request, fit_intercept); }
  [[nodiscard]] AlphaRange alpha_range(const TrainingSet& set) const {
    return detail::ridge_alpha_range(set, fit_intercept);
  }
  [[nodiscard]] detail::Objective objective(const TrainingSet& /*set*/) const {
    return {.alpha = alpha, .penalty = {.l1_ratio = 0, .fit_intercept = fit_intercept}, .is_summed = true};
  }
  [[nodiscard]] double ridge_alpha() const { return alpha; }
};

}  // namespace foldwise
