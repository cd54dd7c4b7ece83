#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>

// Least squares inside a ball. The norm of the penalised solution falls as alpha rises, so the answer is either the
// unpenalised solution or the one whose norm is the radius.
namespace foldwise::detail {

struct BallSolution {
  LinearFits fits;
  double alpha = 0;
};

/// Minimises RSS subject to |w|_2 <= radius.
BallSolution ridge_in_ball(const TrainingSet& set, bool fit_intercept, double radius);

/// Minimises RSS subject to |w|_1 <= radius, where each term of the norm has its penalty factor.
BallSolution lasso_in_ball(const TrainingSet& set, const ElasticNetSettings& settings, double radius);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/ball/ball.ipp>
#endif
