#pragma once

#include <foldwise/diagnostics/curve.hpp>

#include "support/test.hpp"

namespace support {

/// A curve of mean scores alone.
template <class Curve = fw::ValidationCurve>
Curve curve_of(const fw::Numbers& values, const fw::Numbers& training, const fw::Numbers& validation) {
  Curve curve;
  curve.axis = "alpha";
  curve.metric = "loss";
  curve.values = values;
  curve.training.mean = training;
  curve.validation.mean = validation;
  return curve;
}

/// The intercepts are 0, 1, 2, ...
inline fw::RegularizationPath path_with(const fw::Numbers& alphas, const Eigen::MatrixXd& coefficients) {
  Eigen::VectorXd intercepts(coefficients.cols());
  for (Eigen::Index k = 0; k < intercepts.size(); ++k) intercepts[k] = static_cast<double>(k);
  return {alphas, fw::LinearFits(coefficients, intercepts), {}};
}

}  // namespace support
