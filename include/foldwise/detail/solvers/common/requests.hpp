#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/core/solver_choices.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/solvers/common/loss.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// How many digits a solve must get right.
enum class Digits : std::uint8_t {
  all,              ///< As many as the data determine, for a model that the caller will keep.
  enough_to_score,  ///< Fewer will do for a fold, whose model is scored and then dropped.
};

struct SolveOptions {
  Digits digits = Digits::all;
  /// Null, or the same path on similar rows, as functions of the unmapped features. An iteration may start there.
  const LinearFits* start = nullptr;
};

/// The settings that all estimators with an elastic-net penalty share. They borrow the factors.
struct ElasticNetSettings {
  double l1_ratio = 1;
  bool fit_intercept = true;
  std::span<const double> penalty_factors = {};  ///< Empty for all ones.
  bool positive = false;
  double tolerance = 0;
  Index max_iterations = 0;
  LassoSolver solver = LassoSolver::automatic;

  [[nodiscard]] bool has_factor(double factor) const {
    return std::find(penalty_factors.begin(), penalty_factors.end(), factor) != penalty_factors.end();
  }
  void check(const TrainingSet& set) const;
};

template <class E>
ElasticNetSettings checked_settings(const E& estimator, double l1_ratio, const TrainingSet& set) {
  ElasticNetSettings settings{l1_ratio,           estimator.fit_intercept, as_span(estimator.penalty_factors),
                              estimator.positive, estimator.tolerance,     estimator.max_iterations};
  if constexpr (requires { estimator.solver; }) settings.solver = estimator.solver;
  settings.check(set);
  return settings;
}

/// What an estimator minimises on a training set. One that declares this, by a member `objective(set)`, can be used
/// with `GradientDescent` and `approximate_leave_one_out`.
struct Objective {
  double alpha = 0;
  ElasticNetSettings penalty = {};
  bool is_summed = false;                 ///< Whether alpha weighs against the summed loss, rather than the mean.
  std::unique_ptr<const Loss> loss = {};  ///< Null for half the squared error.
};

template <class E>
concept DeclaresObjective =
    OptsIn<E> && requires(const E& estimator, const TrainingSet& set) { estimator.objective(set); };

inline void check_learning_rate(std::string_view caller, double rate) {
  if (!(rate > 0 && rate < infinity)) reject(caller, "learning_rate is ", rate, "; it must be finite and positive");
}

/// The settings of `GradientDescent`.
struct DescentSettings {
  /// The history of the loss takes 800 MB at this many iterations.
  static constexpr Index most_iterations = 100'000'000;

  std::optional<double> learning_rate;
  double radius = infinity;  ///< It is infinite if there is no ball.
  Norm norm = Norm::l2;
  double tolerance = 0;
  Index max_iterations = 0;

  void check(std::string_view caller) const {
    if (learning_rate) check_learning_rate(caller, *learning_rate);
    check_radius(caller, radius);
    check_non_negative(caller, "tolerance", tolerance);
    if (max_iterations < 1 || max_iterations > most_iterations)
      reject(caller, "max_iterations is ", max_iterations, "; it must be from 1 to ", most_iterations);
  }
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/common/requests.ipp>
#endif
