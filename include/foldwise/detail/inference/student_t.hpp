#pragma once

#include <foldwise/detail/base/numbers.hpp>
#include <numbers>

// Student's t distribution.
namespace foldwise::detail {

/// log B(a, 1/2). A difference of `lgamma`s would cancel for large a.
inline double log_beta_half(double a) {
  double ratio = 1;                               // Gamma(a + 1/2) / Gamma(a), relative to its value at the raised a
  for (; a < 40; a += 1) ratio *= a / (a + 0.5);  // NOLINT(cert-flp30-c): halves are exact
  const double u = 1 / square(a);
  const double series = (-1.0 / 8 + u * (1.0 / 192 + u * (-1.0 / 640 + u * 17 / 14336))) / a;
  return std::log(std::numbers::pi / a) / 2 - series - std::log(ratio);
}

/// The continued fraction that, times x^a (1 - x)^b / (a B(a, b)), is the regularised incomplete beta function. It
/// converges quickly for x below (a + 1) / (a + b + 2).
inline double beta_fraction(double a, double b, double x) {
  constexpr int most_terms = 1'000'000;
  double value = 1;
  double forward = 1;
  double backward = 0;
  for (int term = 1; term < most_terms; ++term) {
    const double m = std::floor(term / 2.0);
    const double numerator = term % 2 == 1 ? -(a + m) * (a + b + m) : m * (b - m);
    const double d = numerator * x / ((a + term - 1) * (a + term));
    backward = 1 / (1 + d * backward);
    forward = 1 + d / forward;
    value *= forward * backward;
    if (term % 2 == 1 && std::abs(forward * backward - 1) <= epsilon) break;
  }
  return 1 / value;
}

/// The probability that |T| exceeds |t|.
inline double two_sided_p(double t, double freedom) {
  if (is_nan(t) || !(freedom > 0)) return not_a_number;
  const double ratio = square(t) / freedom;
  if (is_infinite(ratio)) return 0;
  const double a = freedom / 2;
  const double x = 1 / (1 + ratio);
  const double front = std::exp(-a * std::log1p(ratio) - log_beta_half(a)) * std::sqrt(ratio * x);
  return x < (a + 1) / (a + 2.5) ? front / a * beta_fraction(a, 0.5, x)
                                 : 1 - 2 * front * beta_fraction(0.5, a, ratio * x);
}

/// The t within which |T| lies with probability `confidence`.
inline double critical_t(double confidence, double freedom) {
  if (!(freedom > 0)) return not_a_number;
  double low = 0;
  double high = 1;
  while (two_sided_p(high, freedom) > 1 - confidence) low = std::exchange(high, 2 * high);
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (two_sided_p(middle, freedom) > 1 - confidence ? low : high) = middle;
  }
  return high;
}

}  // namespace foldwise::detail
