#pragma once

#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/problems.hpp"

namespace support {

struct TableRecipe {
  Index rows = 120;
  Index levels = 6;
  bool weighted = false;
  std::uint64_t seed = 1;
};

/// Columns 0 to 2 are numbers: one has gaps, one is skewed and has gaps, and one is far from zero. Columns 3 and 4 are
/// categories with rare levels, of which the second has gaps and codes that are negative or far apart.
inline Problem make_table(const TableRecipe& recipe = {}) {
  Random random(recipe.seed);
  Problem table{random.noise(recipe.rows, 5), 0.3 * random.noise(recipe.rows, 1)};
  const auto level = [&] {
    return std::floor(
               std::pow(static_cast<double>(recipe.levels + 1), static_cast<double>(random.below(1000)) / 1000)) -
           1;
  };
  for (Index i = 0; i < recipe.rows; ++i) {
    auto row = table.X.row(i);
    row[3] = i == 5 ? static_cast<double>(recipe.levels + 2) : level();
    row[4] = 5000 * (level() - 1);
    table.y[i] += std::sin(2 * row[0]) + row[1] + row[2] / 2 + std::cos(row[3]) + std::sin(row[4]);
    row[1] = std::exp(row[1]);
    row[2] += 1000;
    for (const Index j : {0, 1, 4}) row[j] = random.below(12) == 0 ? not_a_number : row[j];
  }
  if (recipe.weighted)
    table.weights = VectorXd::NullaryExpr(recipe.rows, [&] { return static_cast<double>(1 + random.below(3)); });
  return table;
}

/// An estimator on the matrix that `step` makes, with no shortcut of any kind.
template <class Step, class Last>
struct OnExpanded {
  Step step;
  Last last;

  template <class FittedStep, class LastModel>
  struct Model {
    FittedStep step;
    LastModel last;
    [[nodiscard]] auto predict(const MatrixXd& X) const { return last.predict(step.transform(X)); }
  };

  [[nodiscard]] auto fit(const MatrixXd& X, const VectorXd& y) const { return fit(X, y, VectorXd::Ones(y.size())); }
  [[nodiscard]] auto fit(const MatrixXd& X, const VectorXd& y, const VectorXd& weights) const {
    const auto fitted = step.fit(X, y, fw::Weights{weights});
    const auto model = last.fit(fitted.transform(X), y, weights);
    return Model<decltype(fitted), decltype(model)>{fitted, model};
  }
};

}  // namespace support
