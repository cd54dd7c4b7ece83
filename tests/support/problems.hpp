#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <stdexcept>
#include <vector>

namespace support {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Rows = std::vector<Index>;

inline VectorXd vector_of(std::initializer_list<double> values) {
  return Eigen::Map<const VectorXd>(values.begin(), static_cast<Index>(values.size()));
}

inline MatrixXd column_of(std::initializer_list<double> values) { return vector_of(values); }

/// first, first + 1, ..., end - 1.
inline Rows row_range(Index first, Index end) {
  Rows rows;
  for (Index row = first; row < end; ++row) rows.push_back(row);
  return rows;
}

struct Problem {
  MatrixXd X{};
  VectorXd y{};
  VectorXd weights{};  ///< Empty when the rows are not weighted.

  [[nodiscard]] bool weighted() const { return weights.size() > 0; }
  [[nodiscard]] VectorXd weights_or_ones() const { return weighted() ? weights : VectorXd(VectorXd::Ones(y.size())); }

  [[nodiscard]] Problem subset(const Rows& rows) const {
    return {X(rows, row_range(0, X.cols())), y(rows), weighted() ? VectorXd(weights(rows)) : VectorXd()};
  }

  /// The unweighted problem that holds each row as often as its integer weight says.
  [[nodiscard]] Problem with_repeated_rows() const {
    Rows rows;
    for (Index row = 0; row < y.size(); ++row) rows.insert(rows.end(), static_cast<std::size_t>(weights(row)), row);
    return Problem{X, y}.subset(rows);
  }
};

template <class Estimator>
auto fit(const Estimator& estimator, const Problem& problem) {
  if (!problem.weighted()) return estimator.fit(problem.X, problem.y);
  if constexpr (requires { estimator.fit(problem.X, problem.y, problem.weights); }) {
    return estimator.fit(problem.X, problem.y, problem.weights);
  } else {
    throw std::logic_error("this estimator takes no weights");
  }
}

/// Small enough to solve by hand: the means are 2.5 and 2.75, and the centred sums Sxx = 5, Sxy = 5.5, Syy = 8.75.
inline Problem four_points() { return {column_of({1, 2, 3, 4}), vector_of({1, 3, 2, 5})}; }

/// The same numbers on every standard library, which the standard distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  Index below(Index bound) { return static_cast<Index>(engine_() % static_cast<std::uint64_t>(bound)); }

  /// Uniform, with mean 0 and variance 1.
  double noise() { return (static_cast<double>(engine_() >> 11U) * 0x1p-53 - 0.5) * std::sqrt(12.0); }

  MatrixXd noise(Index rows, Index columns) {
    MatrixXd values(rows, columns);
    for (Index i = 0; i < values.size(); ++i) values(i) = noise();
    return values;
  }

 private:
  std::mt19937_64 engine_;
};

struct Recipe {
  Index rows = 60;
  Index columns = 5;
  double correlation = 0.5;  ///< Between neighbouring columns.
  double noise = 0.5;
  bool weighted = false;  ///< With integers from 1 to 4.
  std::uint64_t seed = 1;
};

/// A linear problem on columns of unequal means and deviations, of which the first eight matter.
inline Problem make_problem(const Recipe& recipe = {}) {
  Random random(recipe.seed);
  Problem problem{random.noise(recipe.rows, recipe.columns), random.noise(recipe.rows, 1)};
  MatrixXd& X = problem.X;
  const double innovation = std::sqrt(1 - recipe.correlation * recipe.correlation);
  for (Index j = 1; j < X.cols(); ++j) X.col(j) = recipe.correlation * X.col(j - 1) + innovation * X.col(j);
  problem.y = recipe.noise * problem.y.array() + 3;
  for (Index j = 0; j < X.cols(); ++j) {
    if (j < 8) problem.y += (j % 2 == 0 ? 2.0 : -1.5) / static_cast<double>(j + 1) * X.col(j);
    X.col(j) = (0.5 + static_cast<double>(j % 3)) * X.col(j).array() + random.noise();
  }
  if (recipe.weighted) {
    problem.weights.resize(recipe.rows);
    for (double& weight : problem.weights) weight = static_cast<double>(1 + random.below(4));
  }
  return problem;
}

/// One-hot columns for several categories, in which a level's frequency falls as 1 / rank. Many levels are rare, so
/// many columns repeat.
inline Problem make_one_hot_problem(Index rows, Index categories, Index levels, std::uint64_t seed) {
  Random random(seed);
  Problem problem{MatrixXd::Zero(rows, categories * levels), random.noise(rows, 1)};
  for (Index i = 0; i < rows * categories; ++i) {
    const double uniform = static_cast<double>(random.below(1000)) / 1000;
    const auto level = static_cast<Index>(std::pow(static_cast<double>(levels + 1), uniform)) - 1;
    problem.X(i % rows, i / rows * levels + level) = 1;
    problem.y(i % rows) += level < 3 ? static_cast<double>(level + 1) : 0;
  }
  return problem;
}

}  // namespace support
