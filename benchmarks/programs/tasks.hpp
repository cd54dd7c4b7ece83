#pragma once

// What the foldwise programs share.

#include "trial.hpp"

#include <foldwise/foldwise.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace benchmarks {

namespace fw = foldwise;

inline const fw::KFold ten_folds{.folds = 10};

/// One copy of `estimator` for each alpha.
template <class Estimator>
std::vector<Estimator> with_alphas(Estimator estimator, const Eigen::VectorXd& alphas) {
  std::vector<Estimator> candidates;
  for (const double alpha : alphas) {
    estimator.alpha = alpha;
    candidates.push_back(estimator);
  }
  return candidates;
}

inline std::vector<fw::Lasso> lassos(const Data& data) { return with_alphas(fw::Lasso{}, data.lasso_alphas); }

/// Times `grid_search(arguments...)` among linear estimators, and saves the winner.
template <class... Arguments>
void time_search(const Trial& trial, const Arguments&... arguments) {
  const auto search = trial.time([&] { return fw::grid_search(arguments...); });
  trial.save(search.best_estimator().alpha, search.best_model().coefficients());
}

template <class Estimator, class Matrix>
void time_path(const Trial& trial, const Estimator& estimator, const Matrix& X, const Eigen::VectorXd& y,
               const Eigen::VectorXd& alphas) {
  const auto path = trial.time([&] { return fw::regularization_path(estimator, X, y, alphas); });
  trial.save(alphas, path.coefficients());
}

inline void run_variant(const Task& task, const Trial& trial, const Data& data) {
  if (trial.variant == "default") {
    task(trial, data);
  } else if (trial.variant == "one_thread") {
    const fw::ThreadLimit limit{1};
    task(trial, data);

  } else {
    throw std::invalid_argument("the variant " + trial.variant + " is not available");
  }
}

/// `run_program`, under the thread limit that the variant names.
inline int run_foldwise_program(int argc, char** argv, Tasks tasks) {
  for (auto& entry : tasks) {
    entry.second = std::bind_front(run_variant, entry.second);
  }
  return run_program(argc, argv, tasks);
}

}  // namespace benchmarks
