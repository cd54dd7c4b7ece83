#include <cmath>
#include <cstdlib>
#include <foldwise/foldwise.hpp>
#include <iostream>
#include <limits>
#include <vector>

#include "slope.hpp"

namespace fw = foldwise;

namespace {

bool agrees(const char* name, double actual, double expected) {
  std::cout << name << ": " << actual << ", expected " << expected << '\n';
  return std::abs(actual - expected) < 1e-6;
}

bool refuses_nan(Eigen::MatrixXd X, const Eigen::VectorXd& y) {
  X(0, 0) = std::numeric_limits<double>::quiet_NaN();
  try {
    std::cout << "NaN was accepted, with the slope " << slope(fw::Ridge{}.fit(X, y)) << '\n';
    return false;
  } catch (const fw::InvalidArgument&) {
    return true;
  }
}

}  // namespace

int main() {
  // Centred, these have x'x = 5 and x'y = 5.5.
  const Eigen::MatrixXd X{{1.0}, {2.0}, {3.0}, {4.0}};
  const Eigen::VectorXd y{{1.0, 3.0, 2.0, 5.0}};

  const std::vector<fw::Ridge> candidates{{.alpha = 1.0}, {.alpha = 100.0}};
  const auto search = fw::grid_search(candidates, X, y, fw::LeaveOneOut{});

  const bool passed = agrees("leave-one-out error", search.best_score(), 2.588620) &&
                      agrees("ridge slope", slope(search.best_model()), 5.5 / (5 + 1)) &&
                      agrees("lasso slope", slope(fw::Lasso{.alpha = 0.5}.fit(X, y)), (5.5 - 4 * 0.5) / 5) &&
                      refuses_nan(X, y);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
