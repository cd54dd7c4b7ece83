#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>
#include <foldwise/detail/solvers/common/requests.hpp>

namespace foldwise::detail {

/// A correlation above this share of its l1 bound counts as being at the bound, since solvers are not exact.
inline constexpr double near_bound = 0.999;

/// Coefficients that are zero except at `features`. If a model has several outputs, these are coordinates instead:
/// coordinate j * outputs + k is feature j's coefficient for output k.
struct SparseSolution {
  Indices features;
  std::vector<double> values;

  [[nodiscard]] Index size() const { return std::ssize(features); }
  void add(Index feature, double value) {
    features.push_back(feature);
    values.push_back(value);
  }
  /// Returns all `count` coefficients, with their zeros.
  [[nodiscard]] VectorXd dense(Index count) const {
    VectorXd all = filled(count, 0);
    for (Index i = 0; i < size(); ++i) all[at(features, i)] = at(values, i);
    return all;
  }
};

/// Solutions side by side, over the features that any of them uses. Each solution has a column for each output.
struct SolutionBlock {
  SolutionBlock(std::span<const SparseSolution> solutions, Index all_features, Index outputs = 1) {
    Indices row_of(to_size(all_features), -1);
    for (const SparseSolution& solution : solutions) {
      for (const Index coordinate : solution.features) at(row_of, coordinate / outputs) = 0;
    }
    for (Index j = 0; j < all_features; ++j) {
      if (at(row_of, j) < 0) continue;
      at(row_of, j) = std::ssize(features);
      features.push_back(j);
    }
    values = zeros(std::ssize(features), std::ssize(solutions) * outputs);
    for (Index a = 0; a < std::ssize(solutions); ++a) {
      const auto& [coordinates, own] = at(solutions, a);
      for (Index i = 0; i < std::ssize(own); ++i)
        values(at(row_of, at(coordinates, i) / outputs), a * outputs + at(coordinates, i) % outputs) = at(own, i);
    }
  }

  Indices features;
  MatrixXd values;
};

/// The elastic net as the solvers see it: |y - A w|^2 / 2 + alpha sum of (l1(j) |w[j]| + l2(j) w[j]^2 / 2).
class ElasticNetPenalty {
 public:
  /// The penalty is multiplied by `weight`. If a `period` is given, the last of every `period` coefficients is an
  /// intercept, which may have either sign.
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

  /// Returns how steeply the loss falls as a coefficient leaves zero, given its `correlation` with the residual. The
  /// coefficient stays at zero unless this exceeds its l1 penalty.
  [[nodiscard]] double steepness(double correlation) const {
    return settings_.positive ? correlation : std::abs(correlation);
  }

  /// Counts an iteration at one alpha, and throws at the limit.
  void count_iteration(Index& iterations, double alpha) const {
    if (++iterations <= settings_.max_iterations) return;
    throw ConvergenceError(join(
        {caller_, ": no certified solution at alpha ", alpha, " within max_iterations = ", settings_.max_iterations}));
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
