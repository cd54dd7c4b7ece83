#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>

namespace support {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The absolute error where zero is expected.
inline double relative_error(double actual, double expected) {
  return std::abs(actual - expected) / (expected == 0 ? 1 : std::abs(expected));
}

/// The largest of |actual - expected| / max(|expected|, floor), entry by entry. A wrong shape or a NaN is infinitely
/// wrong.
inline double entrywise_error(const Eigen::MatrixXd& actual, const Eigen::MatrixXd& expected, double floor = 0) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) return infinity;
  double worst = 0;
  for (Eigen::Index i = 0; i < actual.size(); ++i) {
    const double magnitude = std::max(std::abs(expected(i)), floor);
    const double error = std::abs(actual(i) - expected(i)) / (magnitude == 0 ? 1 : magnitude);
    if (std::isnan(error)) return infinity;
    worst = std::max(worst, error);
  }
  return worst;
}

/// The largest error, relative to the largest expected entry.
inline double relative_error(const Eigen::MatrixXd& actual, const Eigen::MatrixXd& expected) {
  return entrywise_error(actual, expected, expected.size() == 0 ? 0 : expected.cwiseAbs().maxCoeff());
}

inline bool identical(const Eigen::MatrixXd& actual, const Eigen::MatrixXd& expected) {
  return entrywise_error(actual, expected) == 0;
}

/// Whether `actual` would be printed as `published`, given that many decimals.
inline bool rounds_to(double actual, double published, int decimals) {
  return std::abs(actual - published) <= 0.5 * std::pow(10.0, -decimals);
}

}  // namespace support
