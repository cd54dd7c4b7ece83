// Prints how far approximate leave-one-out is from exact leave-one-out, as a Markdown table.

#include <cmath>
#include <cstdio>
#include <foldwise/foldwise.hpp>
#include <numbers>
#include <vector>

namespace fw = foldwise;

namespace {

double gaussian(fw::detail::Random& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

/// Prints the relative error of the score at the best alpha, and the worst over the grid.
template <class Estimator, class Metric>
void print_errors(Estimator estimator, const Eigen::MatrixXd& X, const Eigen::VectorXd& y, const Metric& metric) {
  const Eigen::VectorXd alphas = fw::alpha_grid(estimator, X, y, {.count = 20});
  const auto with_alpha = [&](double alpha) {
    Estimator candidate = estimator;
    candidate.alpha = alpha;
    return candidate;
  };
  const auto exact = fw::grid_search(fw::Grid{with_alpha, fw::Axis{"alpha", alphas}}, X, y, fw::LeaveOneOut{}, metric);
  const Eigen::VectorXd approximate = fw::approximate_leave_one_out(estimator, X, y, alphas).scores();
  const Eigen::ArrayXd percent = 100 * (approximate.array() / exact.mean_scores().array() - 1).abs();
  std::printf(" %.2f%% / %.2f%% |", percent[exact.best_index()], percent.maxCoeff());
}

}  // namespace

int main() {
  std::printf("| Shape | Lasso | ElasticNet | Logistic, l2 | Logistic, l1 |\n|---|---|---|---|---|\n");
  for (const auto& [rows, columns] : {std::pair{500, 20}, {200, 100}, {50, 500}}) {
    fw::detail::Random random(1);
    Eigen::MatrixXd X(rows, columns);
    for (double& value : X.reshaped()) value = gaussian(random);
    Eigen::VectorXd y = X.leftCols(5) * Eigen::Vector<double, 5>{1, -1, 1, -1, 1};
    Eigen::VectorXd labels = y;
    for (double& label : labels) label = random.uniform() < 1 / (1 + std::exp(-label)) ? 1 : 0;
    for (double& target : y) target += gaussian(random);

    std::printf("| %d x %d |", rows, columns);
    print_errors(fw::Lasso{}, X, y, fw::mean_squared_error);
    print_errors(fw::ElasticNet{}, X, y, fw::mean_squared_error);
    print_errors(fw::LogisticRegression{}, X, labels, fw::log_loss);
    print_errors(fw::LogisticRegression{.l1_ratio = 1}, X, labels, fw::log_loss);
    std::printf("\n");
  }
}
