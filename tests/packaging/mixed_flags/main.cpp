// Compiled without -ffast-math, and with int as Eigen's index, this program must still see NaN and fit rightly.
#include <cstdlib>
#include <foldwise/foldwise.hpp>

int main() {
  namespace fw = foldwise;
  const Eigen::VectorXd x{{1, 2, std::nan(""), 4, 3}};
  const Eigen::VectorXd y{{2, 4, 5, 8, 6}};  // The mean of x is 2.5, so y is twice the filled column.
  const auto model = fw::Pipeline{fw::MeanImputer{}, fw::OLS{}}.fit(x, y);
  if (!(std::abs(model.final_step().coefficients()[0] - 2) < 1e-12)) return EXIT_FAILURE;
  try {
    static_cast<void>(fw::OLS{}.fit(x, y));
  } catch (const fw::InvalidArgument& error) {
    return std::string_view(error.what()).find("X(2, 0) is nan") != std::string_view::npos ? EXIT_SUCCESS
                                                                                           : EXIT_FAILURE;
  }
  return EXIT_FAILURE;
}
