#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace support {

/// RSS / 2n + sum_j factors_j (l1 |w_j| + l2 w_j^2 / 2), where n is the sum of the weights.
struct Objective {
  double l1 = 0;
  double l2 = 0;
  bool fit_intercept = true;
  VectorXd factors{};  ///< Empty for all ones.
  bool positive = false;
};

/// A duality gap of 1e-7 of the intercept-only objective bounds optimality_violation by its square root.
inline const double certified_violation = std::sqrt(1e-7);

using LongArray = Eigen::Array<long double, Eigen::Dynamic, 1>;

/// Taking off the first value first makes a constant column exactly zero.
inline LongArray centred(const VectorXd& values, const LongArray& shares, bool fit_intercept) {
  LongArray result = values.array().cast<long double>();
  if (!fit_intercept) return result;
  result -= static_cast<long double>(values(0));
  result -= (shares * result).sum();
  return result;
}

/// The longest step that exact minimisation along one coefficient would still take, measured by its effect on the
/// predictions, in deviations of y. It is zero exactly at a minimum, and is computed in long double.
template <class Matrix>
double optimality_violation(const Matrix& X, const VectorXd& y, const VectorXd& weights, const Objective& objective,
                            const VectorXd& coefficients) {
  if (coefficients.size() != X.cols() || !coefficients.allFinite()) return infinity;
  LongArray shares = weights.array().cast<long double>();
  shares /= shares.sum();
  const auto column = [&](Index j) { return centred(VectorXd(X.col(j)), shares, objective.fit_intercept); };
  const auto mean_product = [&](const LongArray& a, const LongArray& b) { return (shares * a * b).sum(); };

  LongArray residuals = centred(y, shares, objective.fit_intercept);
  const long double target_variance = mean_product(residuals, residuals);
  for (Index j = 0; j < X.cols(); ++j) residuals -= static_cast<long double>(coefficients(j)) * column(j);

  long double worst = 0;
  for (Index j = 0; j < X.cols(); ++j) {
    const LongArray x = column(j);
    const long double variance = mean_product(x, x);
    if (variance == 0) {
      if (coefficients(j) != 0) return infinity;
      continue;
    }
    const long double factor = objective.factors.size() > 0 ? objective.factors(j) : 1;
    const long double pull = mean_product(x, residuals) + variance * coefficients(j);
    const long double excess = std::max(0.0L, (objective.positive ? pull : std::abs(pull)) - factor * objective.l1);
    const long double curvature = variance + factor * objective.l2;
    worst = std::max(worst, std::abs(std::copysign(excess, pull) / curvature - coefficients(j)) * std::sqrt(variance));
  }
  return static_cast<double>(target_variance > 0 ? worst / std::sqrt(target_variance) : worst);
}

inline double optimality_violation(const Problem& problem, const Objective& objective, const fw::LinearModel& model) {
  return optimality_violation(problem.X, problem.y, problem.weights_or_ones(), objective, model.coefficients());
}

}  // namespace support
