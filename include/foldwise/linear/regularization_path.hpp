#pragma once

#include <foldwise/detail/fitting/paths.hpp>
#include <foldwise/detail/fitting/unscaling.hpp>
#include <foldwise/linear/linear_model.hpp>

namespace foldwise {

/// A linear model's coefficients at each of several alphas, in the units that the final estimator saw.
class RegularizationPath {
 public:
  /// `unscaling` stands for the steps between the input and the estimator.
  RegularizationPath(Eigen::VectorXd alphas, LinearFits fits, detail::Unscaling unscaling)
      : alphas_(std::move(alphas)), fits_(std::move(fits)), unscaling_(std::move(unscaling)) {}

  [[nodiscard]] const Eigen::VectorXd& alphas() const& { return alphas_; }
  [[nodiscard]] Eigen::VectorXd alphas() const&& { return alphas_; }
  /// Features x alphas. With more than two classes, column `alpha * classes + class` belongs to that pair.
  [[nodiscard]] const Eigen::MatrixXd& coefficients() const& { return fits_.coefficients; }
  [[nodiscard]] Eigen::MatrixXd coefficients() const&& { return fits_.coefficients; }
  [[nodiscard]] const Eigen::VectorXd& intercepts() const& { return fits_.intercepts; }
  [[nodiscard]] Eigen::VectorXd intercepts() const&& { return fits_.intercepts; }

  /// What `in_input_units` returns.
  [[nodiscard]] RegularizationPath without_scalers() const { return {alphas_, unscaling_.apply(fits_), {}}; }

 private:
  Eigen::VectorXd alphas_;
  LinearFits fits_;
  detail::Unscaling unscaling_;
};

/// An estimator that can solve many alphas at once, or a pipeline that ends in one.
template <class E>
concept HasPath = PathEstimator<detail::LastOf<detail::StepsOf<E>>>;

namespace detail {

template <class E, class X, class Y>
RegularizationPath path_of(const E& estimator, const X& x, const Y& y, const VectorXd& alphas,
                           const VectorXd* weights) {
  auto fitted =
      fit_steps("regularization_path", steps_of(estimator), x, as_targets(y), {.weights = weights},
                [&](const auto& last, const TrainingSet& set) {
                  return solve_in_order(set, alphas, path_parameter_of<LastOf<StepsOf<E>>>().order,
                                        [&](std::span<const double> sorted) { return last.solve_path(set, sorted); });
                });
  return {alphas, std::move(last_of(fitted)), Unscaling(fitted)};
}

}  // namespace detail

/// Fits `estimator` at each of `alphas`, in any order, for little more than the price of one fit.
template <HasPath E, FeatureData X, VectorData Y>
[[nodiscard]] RegularizationPath regularization_path(const E& estimator, const X& x, const Y& y,
                                                     const Numbers& alphas) {
  return detail::path_of(estimator, x, y, alphas, nullptr);
}

template <HasPath E, FeatureData X, VectorData Y>
[[nodiscard]] RegularizationPath regularization_path(const E& estimator, const X& x, const Y& y, const Numbers& alphas,
                                                     const Numbers& weights) {
  return detail::path_of(estimator, x, y, alphas, &weights);
}

}  // namespace foldwise
