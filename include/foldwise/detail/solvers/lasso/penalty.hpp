#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>
#include <foldwise/detail/solvers/common/requests.hpp>

namespace foldwise::detail {

/// A correlation above this share of its l1 bound may be at the bound, but for a solver's tolerance.
inline constexpr double near_bound = 0.999;

/// Coefficients that are zero except at `features`.
struct SparseSolution {
  Indices features;
  VectorXd values;
};

/// The elastic net as the solvers see it: |y - A w|^2 / 2 + alpha sum of (l1(j) |w[j]| + l2(j) w[j]^2 / 2).
class ElasticNetPenalty {
 public:
  /// The penalty is multiplied by `weight`. If `period` is given, every so-manyth coefficient is an intercept, which
  /// may have either sign.
  ElasticNetPenalty(std::string_view caller, double weight, const ElasticNetSettings& settings, Index period = 0)
      : settings_(settings),
        caller_(caller),
        l1_(weight * settings.l1_ratio),
        l2_(weight * (1 - settings.l1_ratio)),
        period_(period) {}

  ElasticNetPenalty(const CentredProblem& problem, const ElasticNetSettings& settings)
      : ElasticNetPenalty(problem.data().caller, problem.weight(), settings) {}

  [[nodiscard]] bool is_bounded(Index feature) const {
    return settings_.positive && (period_ == 0 || (feature + 1) % period_ != 0);
  }
  [[nodiscard]] double l1(Index feature) const { return l1_ * factor(feature); }
  [[nodiscard]] double l2(Index feature) const { return l2_ * factor(feature); }
  [[nodiscard]] const ElasticNetSettings& settings() const { return settings_; }

  /// How strongly a correlation with the residual draws a coefficient away from zero.
  [[nodiscard]] double draw(double correlation) const {
    return settings_.positive ? correlation : std::abs(correlation);
  }

  /// Counts an iteration at one alpha, and throws at the limit.
  void count_iteration(Index& iterations, double alpha) const {
    if (++iterations <= settings_.max_iterations) return;
    throw ConvergenceError(join(
        {caller_, ": no certified solution at alpha ", alpha, " within max_iterations = ", settings_.max_iterations}));
  }

  [[noreturn]] void give_up(double alpha) const {
    throw ConvergenceError(join(
        {caller_, ": rounding error prevents a certified solution at alpha ", alpha, "; raise alpha or tolerance"}));
  }

 private:
  /// `CentredProblem` makes the column of an infinite factor zero, so any finite penalty keeps its coefficient at 0.
  [[nodiscard]] double factor(Index feature) const {
    const double given = settings_.penalty_factors.empty() ? 1 : at(settings_.penalty_factors, feature);
    return given < infinity ? given : 1;
  }

  ElasticNetSettings settings_;
  std::string_view caller_;
  double l1_;
  double l2_;
  Index period_;
};

}  // namespace foldwise::detail
