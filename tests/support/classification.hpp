#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <string>

#include "support/compare.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace support {

inline fw::LogisticRegression logistic(double alpha, double l1_ratio = 0) {
  return {.alpha = alpha, .l1_ratio = l1_ratio};
}

inline auto scaled_logistic(double alpha, double l1_ratio = 0) {
  return fw::Pipeline{fw::StandardScaler{}, logistic(alpha, l1_ratio)};
}

/// A linear problem with enough noise to mix the classes. Labels rise from 0 with its target, the first most frequent.
inline Problem make_labelled_problem(int classes, Recipe recipe = {}) {
  recipe.noise = 1.5;
  Problem problem = make_problem(recipe);
  Rows order = row_range(0, recipe.rows);
  std::ranges::sort(order, {}, [&](Index row) { return problem.y(row); });
  for (Index rank = 0; const Index row : order) {
    problem.y(row) = static_cast<double>(std::max<Index>(0, rank++ * (classes + 1) / recipe.rows - 1));
  }
  return problem;
}

/// One of iris, wine and breast_cancer.
inline Problem classic_problem(const std::string& name) {
  if (name == "breast_cancer") {
    const Table table(FOLDWISE_EXAMPLE_DATA "/breast_cancer.csv");
    return {table.columns("mean radius"), table.column("malignant")};
  }
  const Table table = fixture_table(name + ".csv");
  return {table.columns("x0"), table.column("label")};
}

inline VectorXd as_doubles(const Eigen::VectorXi& labels) { return labels.cast<double>(); }

/// A column for each class, or one for two classes: the intercept, then the coefficients.
inline MatrixXd parameters(const fw::LogisticModel& model) {
  MatrixXd values(model.coefficients().rows() + 1, model.coefficients().cols());
  values << model.intercepts().transpose(), model.coefficients();
  return values;
}

template <class Splitter>
Splits splits_for(const Splitter& splitter, const VectorXd& y) {
  Splits splits;
  for (const fw::Split& split : splitter.split(y)) splits.push_back(split);
  return splits;
}

using LongTable = Eigen::Array<long double, Eigen::Dynamic, Eigen::Dynamic>;

/// Each row's probabilities minus its indicators, for the classes that have coefficients.
inline LongTable logistic_residuals(const Problem& problem, const fw::LogisticModel& model) {
  const Index classes = model.classes().size();
  const Index outputs = model.coefficients().cols();
  LongTable scores = LongTable::Zero(problem.y.size(), classes);
  for (Index k = 0; k < outputs; ++k) {
    auto score = scores.col(classes - outputs + k);
    score.setConstant(model.intercepts()(k));
    for (Index j = 0; j < problem.X.cols(); ++j) {
      score += static_cast<long double>(model.coefficients()(j, k)) * problem.X.col(j).array().cast<long double>();
    }
  }
  for (Index i = 0; i < scores.rows(); ++i) {
    const LongArray odds = (scores.row(i) - scores.row(i).maxCoeff()).exp().transpose();
    for (Index k = 0; k < classes; ++k) {
      scores(i, k) = odds(k) / odds.sum() - (problem.y(i) == model.classes()(k) ? 1 : 0);
    }
  }
  return scores.rightCols(outputs);
}

/// The largest entry of the objective's smallest subgradient, per unit of weight and deviation of the feature. It is
/// zero exactly at a minimum, and is computed in long double.
inline double logistic_violation(const Problem& problem, const fw::LogisticRegression& settings,
                                 const fw::LogisticModel& model) {
  if (model.coefficients().rows() != problem.X.cols() || !parameters(model).allFinite()) return infinity;
  if (settings.positive && model.coefficients().minCoeff() < 0) return infinity;
  if (!settings.fit_intercept && !model.intercepts().isZero(0)) return infinity;
  const long double total_weight = problem.weights_or_ones().sum();
  const LongArray shares = problem.weights_or_ones().array().cast<long double>() / total_weight;
  const LongTable pulls = logistic_residuals(problem, model).colwise() * -shares;

  long double worst = settings.fit_intercept ? pulls.colwise().sum().abs().maxCoeff() : 0;
  for (Index j = 0; j < problem.X.cols(); ++j) {
    const LongArray x = centred(problem.X.col(j), shares, settings.fit_intercept);
    const long double deviation = std::sqrt((shares * x * x).sum());
    const long double factor = settings.penalty_factors.size() > 0 ? settings.penalty_factors(j) : 1;
    const long double l1 = factor * settings.alpha * settings.l1_ratio / total_weight;
    const long double l2 = factor * settings.alpha * (1 - settings.l1_ratio) / total_weight;
    for (Index k = 0; k < pulls.cols(); ++k) {
      const long double w = model.coefficients()(j, k);
      const long double pull = (x * pulls.col(k)).sum() - l2 * w;
      const long double excess =
          w != 0 ? std::abs(pull - std::copysign(l1, w)) : (settings.positive ? pull : std::abs(pull)) - l1;
      if (excess > 0) worst = std::max(worst, excess / deviation);
    }
  }
  return static_cast<double>(worst);
}

}  // namespace support
