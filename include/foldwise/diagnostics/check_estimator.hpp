#pragma once

#include <foldwise/detail/inference/estimator_checks.hpp>

namespace foldwise {

/// Tests what the concepts cannot: that `estimator` behaves on this data as cross-validation assumes.
template <Estimator E, DenseData X, VectorData Y>
[[nodiscard]] EstimatorReport check_estimator(const E& estimator, const X& x, const Y& y) {
  Eigen::MatrixXd features = detail::as_features(x);
  Eigen::VectorXd targets = detail::as_targets(y);
  const auto source = detail::source_of(features);
  detail::checked_dataset("check_estimator", *source, targets, {}).x->check("check_estimator");
  return detail::EstimatorChecks<E>(estimator, features, targets).run();
}

/// On 60 generated rows of 3 positive features. If the estimator predicts integers, the targets are 0 and 1.
template <Estimator E>
[[nodiscard]] EstimatorReport check_estimator(const E& estimator) {
  detail::Random random(1);
  Eigen::MatrixXd x(60, 3);
  Eigen::VectorXd y(x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.cols(); ++j) x(i, j) = 1 + detail::to_double(2 + j) * random.uniform();
    y[i] = 20 + 9 * x(i, 0) - 5 * x(i, 1) + detail::square(x(i, 2)) / 2 + 6 * random.symmetric();
    if (detail::predicts_labels(estimator)) y[i] = y[i] > 30 ? 1 : 0;
  }
  return check_estimator(estimator, x, y);
}

}  // namespace foldwise
