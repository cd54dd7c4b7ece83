// A non-linear estimator of your own, in a pipeline and tuned by grid_search. It needs `fit`, and nothing else.

#include <foldwise/foldwise.hpp>
#include <iostream>
#include <vector>

#include "auto_mpg.hpp"
#include "table.hpp"

namespace fw = foldwise;

namespace {

/// Nadaraya-Watson regression: the mean of the training targets, weighted by exp(-distance^2 / (2 bandwidth^2)).
struct KernelRegression {
  double bandwidth = 1;

  struct Model {
    Eigen::MatrixXd samples;
    Eigen::VectorXd targets;
    double bandwidth;

    Eigen::VectorXd predict(const Eigen::MatrixXd& X) const {
      Eigen::VectorXd predictions(X.rows());
      for (Eigen::Index i = 0; i < X.rows(); ++i) {
        const Eigen::ArrayXd squared = (samples.rowwise() - X.row(i)).rowwise().squaredNorm();
        // Relative to the nearest sample, so that the weights cannot all underflow.
        const Eigen::VectorXd weights = ((squared.minCoeff() - squared) / (2 * bandwidth * bandwidth)).exp();
        predictions[i] = weights.dot(targets) / weights.sum();
      }
      return predictions;
    }
  };

  Model fit(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) const { return {X, y, bandwidth}; }
};

static_assert(fw::Estimator<KernelRegression>);

}  // namespace

int main() {
  const auto [X, y] = auto_mpg::complete(auto_mpg::read_cars());

  const auto smoother = [](double bandwidth) {
    return fw::Pipeline{fw::StandardScaler{}, KernelRegression{.bandwidth = bandwidth}};
  };
  const std::vector bandwidths{0.1, 0.2, 0.4, 0.8, 1.6};
  const auto search = fw::grid_search(fw::Grid{smoother, fw::Axis{"bandwidth", bandwidths}}, X, y, fw::LeaveOneOut{});

  std::cout << "Kernel regression of mpg on horsepower, weight and displacement, leaving out one car at a time\n";
  print_row("bandwidth", "squared error");
  for (Eigen::Index i = 0; const double bandwidth : bandwidths) print_row(bandwidth, search.mean_scores()[i++]);

  const auto [best_bandwidth] = search.best_parameters();
  std::cout << "Bandwidth " << best_bandwidth << " wins with " << search.best_score() << "; a linear model has "
            << fw::cross_validate(fw::OLS{}, X, y, fw::LeaveOneOut{}).mean() << ".\n";

  const Eigen::MatrixXd new_car{{100.0, 2800.0, 150.0}};
  std::cout << "\nA car of " << new_car(0, 0) << " hp, " << new_car(0, 1) << " pounds and " << new_car(0, 2)
            << " cubic inches should do " << search.best_model().predict(new_car)[0] << " mpg.\n";
}
