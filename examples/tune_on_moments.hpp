#pragma once

// What the streaming and distributed examples share.

#include <foldwise/foldwise.hpp>
#include <iomanip>
#include <iostream>

inline constexpr Eigen::Index feature_count = 50;
inline constexpr Eigen::Index chunk_rows = 25'000;
inline constexpr foldwise::StreamedKFold five_folds{.folds = 5};

inline void tune_and_report(const foldwise::FoldMoments& moments) {
  namespace fw = foldwise;
  const auto scaled_lasso = [](double alpha) { return fw::Pipeline{fw::StandardScaler{}, fw::Lasso{.alpha = alpha}}; };
  const fw::Grid grid{scaled_lasso, fw::Axis{"alpha", fw::alpha_grid(scaled_lasso(1), moments, {.min_ratio = 1e-5})}};
  const auto search = fw::grid_search(grid, moments);
  const Eigen::VectorXd coefficients = fw::in_input_units(search.best_model()).coefficients();
  std::cout << search << std::fixed << std::setprecision(1) << "On " << moments.rows() << " rows the error is "
            << search.best_score() << ", and the first coefficients are " << coefficients[0] << ", " << coefficients[1]
            << " and " << coefficients[2] << ".\n";
}
