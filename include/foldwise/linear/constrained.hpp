#pragma once

#include <foldwise/detail/solvers/ball/ball.hpp>
#include <foldwise/linear/elastic_net.hpp>

namespace foldwise {

/// A linear model that was fitted inside a ball.
class ConstrainedModel : public detail::ExtendedModel<LinearModel> {
 public:
  using fast_paths_of = ConstrainedModel;

  ConstrainedModel(LinearModel model, double alpha)
      : ExtendedModel("ConstrainedModel", std::move(model)), alpha_(alpha) {
    if (!(alpha >= 0)) detail::reject("ConstrainedModel", "alpha is ", alpha, "; it must not be negative");
  }

  /// The alpha at which `Ridge`, or `Lasso`, gives this model. It is 0 if the ball does not bind, and infinite for a
  /// Euclidean ball of radius 0.
  [[nodiscard]] double alpha() const { return alpha_; }

 private:
  double alpha_;
};

namespace detail {

template <class X, class Y>
ConstrainedModel fit_in_ball(std::string_view caller, double radius, const X& x, const Y& y, const FitContext& context,
                             Callback<BallSolution(const TrainingSet&)> solve) {
  check_radius(caller, radius);
  const auto source = source_of(x);
  const auto& targets = as_targets(y);
  BallSolution solution = solve(TrainingSet(checked_dataset(caller, *source, targets, context)));
  return {LinearModel(std::move(solution.fits), x.cols()), solution.alpha};
}

}  // namespace detail

/// Minimises RSS subject to |w|_2 <= radius. The intercept is free.
struct ConstrainedRidge {
  double radius = 1;
  bool fit_intercept = true;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] ConstrainedModel fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
  [[nodiscard]] ConstrainedModel fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] bool simpler_than(const ConstrainedRidge& other) const { return radius < other.radius; }
  friend bool operator==(const ConstrainedRidge&, const ConstrainedRidge&) = default;

  using fast_paths_of = ConstrainedRidge;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] ConstrainedModel fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::fit_in_ball("ConstrainedRidge::fit", radius, x, y, context, [this](const TrainingSet& set) {
      return detail::ridge_in_ball(set, fit_intercept, radius);
    });
  }
};

/// Minimises RSS subject to |w|_1 <= radius. The intercept is free. The other settings are those of `Lasso`; a penalty
/// factor multiplies its feature's term of the norm.
struct ConstrainedLasso {
  double radius = 1;
  bool fit_intercept = true;
  Numbers penalty_factors = {};
  bool positive = false;
  double tolerance = 1e-7;
  Index max_iterations = 100'000;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] ConstrainedModel fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
  [[nodiscard]] ConstrainedModel fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] bool simpler_than(const ConstrainedLasso& other) const { return radius < other.radius; }
  friend bool operator==(const ConstrainedLasso&, const ConstrainedLasso&) = default;

  using fast_paths_of = ConstrainedLasso;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_sparse = true;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] ConstrainedModel fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::fit_in_ball("ConstrainedLasso::fit", radius, x, y, context, [this](const TrainingSet& set) {
      return detail::lasso_in_ball(set, detail::checked_settings(*this, 1, set), radius);
    });
  }
};

}  // namespace foldwise
