#pragma once

#include <foldwise/detail/solvers/ridge/ridge_leave_one_out.hpp>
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

  template <FeatureData X, DenseData Y>
  [[nodiscard]] LinearModelFor<Y> fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::fit_linear<LinearModelFor<Y>>("OLS::fit", *this, x, y, context);
  }

  [[nodiscard]] LinearFits solve(const TrainingSet& set) const {
    return detail::ridge_path(set, fit_intercept, no_penalty);
  }

  void leave_one_out(LeaveOneOutRequest request) const {
    request.alphas = no_penalty;
    detail::ridge_leave_one_out(request, fit_intercept);
  }

 private:
  static constexpr std::array<double, 1> no_penalty{0};
};

}  // namespace foldwise
