#pragma once

#include <foldwise/detail/solvers/ridge/ridge_path.hpp>
#include <foldwise/linear/linear_model.hpp>

namespace foldwise {

/// Ordinary least squares: minimises RSS. If the features are collinear, to within the rounding of doubles,
/// it takes the solution of least norm in the caller's units.
struct OLS {
  bool fit_intercept = true;

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  friend bool operator==(const OLS&, const OLS&) = default;

  using fast_paths_of = OLS;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;
  static constexpr bool accepts_multiple_targets = true;
  static constexpr bool leave_one_out_refits_map = true;

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    if constexpr (DenseData<X>) {
      return detail::fit_linear<LinearModelFor<Y>>("OLS::fit", detail::DenseRidge{0, fit_intercept}, x, y, context);
    } else {
      return detail::fit_linear<LinearModelFor<Y>>("OLS::fit", *this, x, y, context);
    }
  }

  [[nodiscard]] LinearFits solve(const TrainingSet& set, const detail::SolveOptions& options = {}) const {
    return detail::ridge_path(set, fit_intercept, no_penalty, options);
  }
  void leave_one_out(LeaveOneOutRequest request) const {
    request.alphas = no_penalty;
    detail::ridge_leave_one_out(request, fit_intercept);
  }

  [[nodiscard]] detail::Objective objective(const TrainingSet& /*set*/) const {
    return {.penalty = {.l1_ratio = 0, .fit_intercept = fit_intercept}};
  }
  /// It is ridge regression at this alpha, which lets feature selection work from moments.
  [[nodiscard]] static double ridge_alpha() { return 0; }

 private:
  static constexpr std::array<double, 1> no_penalty{0};
};

}  // namespace foldwise
