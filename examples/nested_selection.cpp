// The best score of a search is flattered by the choice. Cross-validating the whole search is not, and shows how
// stable the choice of features is.

#include <foldwise/foldwise.hpp>
#include <iostream>

#include "generated.hpp"
#include "table.hpp"

namespace fw = foldwise;

int main() {
  constexpr Eigen::Index features = 30;
  const auto [X, y] = three_true_features(50, features, 1);
  const fw::Tuned tuned{fw::AlphaCandidates{fw::Pipeline{fw::StandardScaler{}, fw::Lasso{}}, 40}, fw::KFold{}};

  constexpr int trials = 100;
  double best = 0;
  double nested_mean = 0;
  double truth = 0;
  const Sample fresh{Noise(2)(2000, features), std::sqrt(2000.0) * Noise(3)(2000).normalized()};
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    const Eigen::VectorXd noise = Noise(100 + trial)(X.rows());
    const auto model = tuned.fit(X, noise);
    best += model.search().best_score() / trials;
    truth += fw::mean_squared_error(fresh.y, model.predict(fresh.X)) / trials;
    nested_mean += fw::cross_validate(tuned, X, noise, fw::KFold{}).mean() / trials;
  }
  std::cout << "The mean squared error of " << trials << " lassos, each tuned on pure noise:\n" << std::setprecision(3);
  print_row("best score", best);
  print_row("nested", nested_mean);
  print_row("on new rows", truth);

  const auto nested = fw::cross_validate(tuned, X, y, fw::KFold{.folds = 10}, {.keep_models = true});
  std::cout << "\nWith a real signal the nested error is " << nested.mean() << " +- " << nested.standard_error()
            << ".\n";
  Eigen::VectorXi times_selected = Eigen::VectorXi::Zero(features);
  for (const auto& fold : nested.models()) {
    for (const Eigen::Index feature : fold.best_model().final_step().support()) ++times_selected[feature];
  }
  std::cout << "Features that most of the 10 outer folds selected. Only the first three matter:\n";
  for (Eigen::Index feature = 0; feature < features; ++feature) {
    if (times_selected[feature] > 5) print_row("x" + std::to_string(feature), times_selected[feature]);
  }
}
