#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>

// These pose an `Objective` for `ProximalGradient`. Losses are means and features are centred, so a learning rate
// depends neither on the number of rows nor on offsets.
namespace foldwise::detail {

struct Descent {
  LinearFits fits;
  std::vector<double> history;
  double learning_rate = 0;
};

Descent descend(const TrainingSet& set, const Objective& objective, const DescentSettings& settings);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/descent/gradient_descent.ipp>
#endif
