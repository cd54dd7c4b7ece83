// Polynomials on a noisy sine: a line is biased, order 9 overfits, and more data or regularisation each cure that.

#include <foldwise/foldwise.hpp>
#include <iostream>
#include <numbers>

#include "generated.hpp"
#include "table.hpp"

namespace fw = foldwise;

namespace {

Eigen::VectorXd sine(const Eigen::MatrixXd& x) { return (std::numbers::pi * x.col(0)).array().sin(); }

Sample noisy_sine(Eigen::Index rows, std::uint64_t seed) {
  Noise noise(seed);
  const Eigen::MatrixXd x = noise(rows) / std::sqrt(3.0);  // from -1 to 1
  return {x, sine(x) + 0.25 * noise(rows)};
}

struct Experiment {
  std::string name;
  int order;
  double alpha;
  Eigen::Index rows;

  auto estimator() const { return fw::Pipeline{fw::PolynomialFeatures{.degree = order}, fw::Ridge{.alpha = alpha}}; }
};

}  // namespace

int main() {
  const std::vector<Experiment> experiments{
      {"line", 1, 0, 500}, {"order_9", 9, 0, 50}, {"more_data", 9, 0, 500}, {"regularised", 9, 0.01, 50}};

  std::cout << "The expected squared error, over 500 training sets:\n" << std::fixed << std::setprecision(3);
  print_row("", "order", "alpha", "rows", "squared bias", "variance", "noise");
  const Eigen::MatrixXd points = Eigen::VectorXd::LinSpaced(101, -1, 1);
  for (const Experiment& experiment : experiments) {
    const auto draw = [&](std::uint64_t seed) { return noisy_sine(experiment.rows, seed); };
    const fw::BiasVariance parts = fw::bias_variance(experiment.estimator(), draw, sine, points, {.rounds = 500});
    print_row(experiment.name, experiment.order, experiment.alpha, experiment.rows, parts.squared_bias(),
              parts.variance(), parts.noise());
  }

  // With one data set the truth is not known, but a learning curve still tells bias from variance.
  for (const Experiment& experiment : experiments) {
    const auto [x, y] = noisy_sine(experiment.rows, 1);
    const fw::LearningCurve curve = fw::learning_curve(experiment.estimator(), x, y, fw::RepeatedKFold{.folds = 6});
    const std::string file = "learning_" + experiment.name + ".svg";
    fw::write_svg(file, curve, {.title = experiment.name});
    std::cout << '\n' << experiment.name << ", drawn in " << file << '\n' << fw::diagnose(curve);
  }
}
