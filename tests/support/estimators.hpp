#pragma once

// The pipelines that the tests share. Every further type costs compile time.

#include <foldwise/foldwise.hpp>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include "support/test.hpp"

namespace support {

inline fw::Ridge ridge(double alpha) { return {.alpha = alpha}; }
inline fw::Lasso lasso(double alpha) { return {.alpha = alpha}; }
inline fw::ElasticNet elastic_net(double alpha) { return {.alpha = alpha, .l1_ratio = 0.5}; }

inline auto scaled_ridge(double alpha) { return fw::Pipeline{fw::StandardScaler{}, ridge(alpha)}; }
inline auto scaled_lasso(double alpha) { return fw::Pipeline{fw::StandardScaler{}, lasso(alpha)}; }

inline auto polynomial_ols(int degree) { return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::OLS{}}; }

inline auto polynomial_ridge(int degree, double alpha) {
  return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::StandardScaler{}, ridge(alpha)};
}

inline auto scaled_polynomial_ridge(int degree, double alpha) {
  return fw::Pipeline{fw::StandardScaler{}, fw::PolynomialFeatures{.degree = degree}, fw::StandardScaler{},
                      ridge(alpha)};
}

/// One candidate for each value.
template <class Estimator, class Value>
std::vector<Estimator> each(Estimator (*make)(Value), std::initializer_list<std::type_identity_t<Value>> values) {
  std::vector<Estimator> candidates;
  for (const Value value : values) candidates.push_back(make(value));
  return candidates;
}

/// Degrees 0 to 3, with a small and a large alpha each.
template <class Estimator>
std::vector<Estimator> each_degree_and_alpha(Estimator (*make)(int, double)) {
  std::vector<Estimator> candidates;
  for (const int degree : {2, 0, 3, 1}) {
    for (const double alpha : {0.01, 10.0}) candidates.push_back(make(degree, alpha));
  }
  return candidates;
}

inline std::vector<fw::OLS> only_ols() { return {fw::OLS{}}; }

/// The intercept, then the coefficients.
inline Eigen::VectorXd parameters(const fw::LinearModel& model) {
  Eigen::VectorXd values(model.coefficients().size() + 1);
  values << model.intercept(), model.coefficients();
  return values;
}

}  // namespace support
