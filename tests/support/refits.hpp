#pragma once

// Cross-validation written as the obvious loop: the oracle for every fast path.

#include <algorithm>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/compare.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace support {

inline constexpr double closed_form_tolerance = 1e-9;
inline constexpr double iterative_tolerance = 1e-7;

using Splits = std::vector<fw::Split>;
using Loss = double (*)(double residual);

inline double squared(double residual) { return residual * residual; }

template <class Splitter>
Splits splits_of(const Splitter& splitter, Index rows) {
  const VectorXd y = VectorXd::Zero(rows);
  Splits splits;
  for (const fw::Split& split : splitter.split(y)) splits.push_back(split);
  return splits;
}

inline fw::Options options_for(const Problem& problem) {
  return problem.weighted() ? fw::Options{.weights = problem.weights} : fw::Options{};
}

/// The weighted mean loss on each split's test rows, of a model fitted afresh on its training rows.
template <class Estimator>
VectorXd refit_scores(const Estimator& estimator, const Problem& problem, const Splits& splits, Loss loss = squared) {
  VectorXd scores(static_cast<Index>(splits.size()));
  Index fold = 0;
  for (const fw::Split& split : splits) {
    const Problem test = problem.subset(split.test);
    const VectorXd predictions = fit(estimator, problem.subset(split.train)).predict(test.X);
    const VectorXd weights = test.weights_or_ones();
    scores(fold++) = (test.y - predictions).unaryExpr(loss).dot(weights) / weights.sum();
  }
  return scores;
}

/// The worst fold's relative error. A score below the median is measured against the median, because a residual that
/// happens to be tiny has few correct digits by any method.
inline double score_error(const VectorXd& actual, const VectorXd& expected) {
  std::vector<double> sorted(expected.begin(), expected.end());
  std::sort(sorted.begin(), sorted.end());
  return entrywise_error(actual, expected, sorted[sorted.size() / 2]);
}

template <class Estimator>
void check_scores_equal_refits(const MatrixXd& scores, const std::vector<Estimator>& candidates, const Problem& problem,
                               const Splits& splits, double tolerance, Loss loss = squared) {
  REQUIRE(scores.rows() == static_cast<Index>(candidates.size()));
  Index candidate = 0;
  for (const Estimator& estimator : candidates) {
    CAPTURE(candidate, splits.size());
    CHECK(score_error(scores.row(candidate).transpose(), refit_scores(estimator, problem, splits, loss)) <= tolerance);
    ++candidate;
  }
}

/// Returns the method that the search took.
template <class Estimator, class Splitter>
fw::Method check_search_equals_refits(const std::vector<Estimator>& candidates, const Problem& problem,
                                      const Splitter& splitter, double tolerance = closed_form_tolerance) {
  const auto search = fw::grid_search(candidates, problem.X, problem.y, splitter, options_for(problem));
  CAPTURE(search.method());
  check_scores_equal_refits(search.scores(), candidates, problem, splits_of(splitter, problem.y.size()), tolerance);
  return search.method();
}

template <class Estimator>
void check_every_splitter_equals_refits(const std::vector<Estimator>& candidates, const Problem& problem,
                                        double tolerance = closed_form_tolerance) {
  check_search_equals_refits(candidates, problem, fw::KFold{.folds = 3, .seed = 7}, tolerance);
  check_search_equals_refits(candidates, problem, fw::Holdout{}, tolerance);
  check_search_equals_refits(candidates, problem, fw::LeaveOneOut{}, tolerance);
}

/// Compares the path through `alphas` with one fit for each.
template <class Estimator>
void check_path_equals_fits(Estimator (*make)(double), const Problem& problem, const std::vector<double>& alphas,
                            double tolerance = closed_form_tolerance) {
  const auto path = problem.weighted() ? fw::regularization_path(make(1), problem.X, problem.y, alphas, problem.weights)
                                       : fw::regularization_path(make(1), problem.X, problem.y, alphas);
  REQUIRE(path.coefficients().cols() == static_cast<Index>(alphas.size()));
  Index position = 0;
  for (const double alpha : alphas) {
    CAPTURE(alpha);
    const fw::LinearModel model = fit(make(alpha), problem);
    CHECK(relative_error(path.coefficients().col(position), model.coefficients()) <= tolerance);
    CHECK(relative_error(path.intercepts()(position), model.intercept()) <= tolerance);
    ++position;
  }
}

}  // namespace support
