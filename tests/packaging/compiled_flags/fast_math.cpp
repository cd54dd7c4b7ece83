// Compiled with -ffast-math and linked to the compiled part, this program must still get every digit, and see NaN.
#include <cstdio>
#include <cstdlib>
#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

namespace {

bool holds(const char* claim, bool is_true) {
  if (!is_true) std::printf("FAILED: %s\n", claim);
  return is_true;
}

template <class Call>
bool is_refused(const Call& call) {
  try {
    static_cast<void>(call());
    return false;
  } catch (const fw::InvalidArgument&) {
    return true;
  }
}

}  // namespace

int main() {
  // NIST's Wampler1: y is the sum of the powers of x, so every coefficient is exactly 1.
  const Eigen::VectorXd x = Eigen::VectorXi::LinSpaced(21, 0, 20).cast<double>();
  const Eigen::VectorXd y = x.unaryExpr([](double t) { return 1 + t * (1 + t * (1 + t * (1 + t * (1 + t)))); });
  const auto quintic = fw::Pipeline{fw::PolynomialFeatures{.degree = 5}, fw::OLS{}}.fit(x, y).final_step();

  // Far from the origin, these four points have a leave-one-out error of 2.588620 under Ridge(1).
  Eigen::VectorXd times{{1.7e9 + 1, 1.7e9 + 2, 1.7e9 + 3, 1.7e9 + 4}};
  const Eigen::VectorXd values{{1, 3, 2, 5}};
  const double error = fw::cross_validate(fw::Ridge{}, times, values, fw::LeaveOneOut{}).mean();
  const auto imputing = fw::Pipeline{fw::MeanImputer{}, fw::Ridge{}}.fit(times, values);
  const auto plain = fw::Ridge{}.fit(times, values);

  times[0] = std::strtod("nan", nullptr);
  const std::span<const double> missing(times.data(), 1);
  const bool passed = holds("all digits", (quintic.coefficients().array() - 1).abs().maxCoeff() < 1e-14) &&
                      holds("offsets", std::abs(error - 2.588620) < 1e-6) &&
                      holds("a fit refuses NaN", is_refused([&] { return fw::Ridge{}.fit(times, values); })) &&
                      holds("predict_one refuses NaN", is_refused([&] { return plain.predict_one(missing); })) &&
                      holds("NaN is imputed", std::abs(imputing.predict_one(missing) - 2.75) < 1e-9);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
