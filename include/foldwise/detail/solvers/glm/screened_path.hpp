#pragma once

#include <foldwise/detail/solvers/glm/solution.hpp>
#include <foldwise/detail/solvers/glm/solver.hpp>
#include <foldwise/detail/solvers/lasso/alpha_range.hpp>
#include <foldwise/detail/solvers/lasso/screening.hpp>

namespace foldwise::detail {

/// A generalised linear model along descending alphas. With an l1 penalty on many features, a batch of alphas is solved
/// on screened candidates, and then checked against the gradient of every feature.
class GlmPath {
 public:
  GlmPath(const CentredProblem& problem, const Loss& loss, const ElasticNetSettings& settings,
          const SolveOptions& options)
      : problem_(problem),
        options_(options),
        loss_(loss),
        penalty_(problem.data().caller, 1, settings),

        null_{{},
              problem.fit_intercept() ? to_matrix(view(loss.null_scores()).transposed()) : zeros(1, loss.outputs())} {}

  [[nodiscard]] const ElasticNetPenalty& penalty() const { return penalty_; }

  std::vector<GlmSolution> solve(std::span<const double> alphas) {
    alphas_ = alphas;
    const bool screens = penalty_.settings().l1_ratio > 0 && std::ssize(problem_.varying()) * loss_.outputs() > 150;
    if (!screens) {
      static_cast<void>(extend(problem_.varying(), std::ssize(alphas), false));
      return std::move(path_);
    }
    const VectorXd correlations = null_correlations();
    const auto draw = [&](Index j) { return penalty_.draw(correlations[j]); };
    const std::vector<double> route = with_stepping_stones(alphas, first_entry(problem_, penalty_, draw));
    solve_screened(route, correlations);
    std::vector<GlmSolution> wanted;
    for (std::size_t a = 0; a < route.size(); ++a) {
      if (route[a] == alphas[wanted.size()]) wanted.push_back(std::move(path_[a]));
    }
    return wanted;
  }

  /// After `solve`: the ascending features that could be in some minimum at one of the alphas.
  [[nodiscard]] Indices contenders() const {
    Indices features = problem_.varying();
    if (!is_near_bound_.empty())
      erase_where(features, [&](Index j) { return at(is_near_bound_, j) == 0 && penalty_.l1(j) > 0; });
    return features;
  }

  /// Each feature's pull away from zero, when only `features` are fitted, with no penalty.
  VectorXd null_correlations(const Indices& features = {}) {
    if (features.empty()) return to_matrix(view(correlations(null_, 1)).transposed());
    static constexpr double no_penalty = 0;
    alphas_ = {&no_penalty, 1};
    return to_matrix(view(extend(features, 1, true)).transposed());
  }

 private:
  /// After a long fall in alpha the candidates could not be guessed, and would be far too many. On wide data, such a
  /// fall is therefore taken in steps.
  [[nodiscard]] std::vector<double> with_stepping_stones(std::span<const double> alphas, double largest) const {
    std::vector<double> route;
    for (const double alpha : alphas) {
      double last = std::min(largest, route.empty() ? largest : route.back());
      const bool needs_steps = problem_.rows() < 2 * problem_.features() * loss_.outputs() && 16 * alpha < last;
      while (needs_steps && last > 3 * alpha && last > 1e-7 * largest) route.push_back(last /= 2);
      route.push_back(alpha);
    }
    return route;
  }

  void solve_screened(std::span<const double> alphas, const VectorXd& null_correlations) {
    alphas_ = alphas;
    // With sparse X, checking every feature costs little beside solving again for one that was missed.
    const bool is_sparse = problem_.data().sparse() != nullptr;
    Screening screening(problem_, penalty_, null_correlations);
    is_near_bound_.assign(to_size(problem_.features()), 0);
    while (path_.size() < alphas.size()) {
      auto batch = alphas.subspan(path_.size(), std::min<std::size_t>(is_sparse ? 4 : 8, alphas.size() - path_.size()));
      while (batch.front() > 3 * batch.back()) batch = batch.first(batch.size() - 1);
      const Index known = std::ssize(screening.candidates());
      screening.extend(batch.back(),
                       is_sparse ? std::min<Index>(400, problem_.rows() / 4 + 8) + 2 * known : 60 + known / 2);
      const MatrixXd correlations = extend(screening.candidates(), std::ssize(batch), true);
      Index accepted = 0;
      while (accepted < std::ssize(batch) &&
             !screening.misses(at(batch, accepted), view(correlations).row_range(accepted, 1)))
        ++accepted;
      screening.observe(batch, correlations, accepted);
      for (const Index j : problem_.varying()) {
        for (Index a = 0; a < accepted; ++a) {
          if (penalty_.draw(correlations(a, j)) >= near_bound * at(batch, a) * penalty_.l1(j))
            at(is_near_bound_, j) = 1;
        }
      }
      retries_.assign(path_.end() - (std::ssize(batch) - accepted), path_.end());
      path_.resize(path_.size() - retries_.size());
      if (retries_.empty()) screening.keep_only(path_.back().features);
    }
  }

  RowBlocks design(Indices features, bool keep) {
    return {problem_, std::move(features),
            problem_.data().sparse() != nullptr ? &problem_.unweighted_columns() : nullptr, keep};
  }

  /// The relative Newton decrement to stop at. The coefficients' error is about its root, so it goes far below the
  /// tolerance where digits are cheap: less far for a fold, which is only scored, or for too many coefficients to
  /// factor.
  [[nodiscard]] double precision(const GlmObjective& objective) const {
    const bool is_small = objective.design().pass_nanoseconds(1) < 1e5;
    const double margin =
        options_.digits == Digits::enough_to_score ? (is_small ? 1e-7 : 1e-3) : (is_small ? 1e-9 : 1e-6);
    return std::max(1e-22,
                    penalty_.settings().tolerance *
                        (objective.size() > GlmHessian::largest_matrix && !is_small ? std::max(margin, 1e-4) : margin));
  }

  /// Appends the next `count` solutions on the ascending `features`, and returns their correlations if asked.
  MatrixXd extend(const Indices& features, Index count, bool with_correlations) {
    const RowBlocks rows = design(features, true);
    const GlmObjective objective(problem_, loss_, penalty_, rows);
    GlmSolver solver(objective, precision(objective));
    const Index first = std::ssize(path_);
    GlmSolution all{features, MatrixXd(rows.width(), count * loss_.outputs())};
    while (std::ssize(path_) < first + count) {
      const Index next = std::ssize(path_);
      std::vector<VectorXd> points;
      for (Index a = next; a < std::min(next + solver.group_size(), first + count); ++a)
        points.push_back(start(a, first, objective));
      solver.solve(alphas_.subspan(to_size(next), points.size()), points);
      for (const VectorXd& x : points) {
        copy(objective.as_coefficients(x),
             view(all.values).column_range((std::ssize(path_) - first) * loss_.outputs(), loss_.outputs()));
        path_.push_back(without_zeros(features, objective.as_coefficients(x)));
      }
    }
    return with_correlations ? correlations(all, count) : MatrixXd();
  }

  /// Solutions x features: the negative gradient, for the output where it draws hardest.
  MatrixXd correlations(const GlmSolution& solutions, Index count) {
    const Index outputs = loss_.outputs();
    MatrixXd slopes = design(solutions.features, false).scores(solutions.values);
    for (Index a = 0; a < count; ++a) loss_.value_and_slopes(0, view(slopes).column_range(a * outputs, outputs));
    const MatrixXd gradients = problem_.unweighted_columns().correlate(slopes);
    MatrixXd result(count, gradients.cols());
    for (Index j = 0; j < result.cols(); ++j) {
      for (Index a = 0; a < count; ++a) {
        double strongest = -gradients(a * outputs, j);
        for (Index k = a * outputs + 1; k < (a + 1) * outputs; ++k)
          strongest = penalty_.draw(-gradients(k, j)) > penalty_.draw(strongest) ? -gradients(k, j) : strongest;
        result(a, j) = strongest;
      }
    }
    return result;
  }

  /// The start that the caller gave for alpha `a`, if it has the outputs of this loss.
  [[nodiscard]] std::optional<VectorXd> hint(Index a, const GlmObjective& objective) const {
    const LinearFits* fits = options_.start;
    const Index outputs = loss_.outputs();
    if (fits == nullptr || fits->size() != std::ssize(alphas_) * outputs) return std::nullopt;
    GlmSolution solution{fits->features, zeros(fits->centre.size() + 1, outputs)};
    const Centring& centring = problem_.centring();
    for (Index k = 0; k < outputs; ++k) {
      double level = fits->levels[a * outputs + k];
      for (Index i = 0; i < fits->centre.size(); ++i) {
        const Index j = at(fits->features, i);
        const double slope = fits->coefficients(i, a * outputs + k);
        solution.values(i, k) = centring.scale[j] != 0 ? slope / centring.scale[j] : 0;
        level += slope * ((centring.origin[j] - fits->centre[i]) + centring.offset[j]);
      }
      solution.values(fits->centre.size(), k) = problem_.fit_intercept() ? level : 0;
    }
    return as_point(solution, objective);
  }

  /// Where to start at alpha `a`: from an earlier attempt; or from the latest solution, moved as the fit on all the
  /// data moves, or else along the path's own trend.
  [[nodiscard]] VectorXd start(Index a, Index first_retry, const GlmObjective& objective) const {
    if (a - first_retry < std::ssize(retries_)) return as_point(at(retries_, a - first_retry), objective);
    const Index last = std::ssize(path_) - 1;
    const std::optional<VectorXd> there = hint(a, objective);
    if (last < 0) return there ? *there : as_point(null_, objective);
    const VectorXd latest = as_point(path_.back(), objective);
    VectorXd x = latest;
    if (there) {
      add_scaled(x, 1, *there);
      add_scaled(x, -1, hint(last, objective).value());
    } else if (last > 0 && at(alphas_, a) > at(alphas_, last) / 4 && at(alphas_, last - 1) > at(alphas_, last)) {
      const double steps = std::min(
          12.0, std::log(at(alphas_, last) / at(alphas_, a)) / std::log(at(alphas_, last - 1) / at(alphas_, last)));
      add_scaled(x, steps, latest);
      add_scaled(x, -steps, as_point(at(path_, last - 1), objective));
    }
    for (Index i = 0; i < x.size(); ++i) {
      if (objective.has_corner(i, at(alphas_, a)) && x[i] * latest[i] <= 0) x[i] = 0;
    }
    return x;
  }

  const CentredProblem& problem_;
  SolveOptions options_;
  const Loss& loss_;
  ElasticNetPenalty penalty_;

  GlmSolution null_;
  std::vector<char> is_near_bound_;  ///< By feature; empty unless the path was screened.
  std::span<const double> alphas_;
  std::vector<GlmSolution> path_;
  std::vector<GlmSolution> retries_;
};

}  // namespace foldwise::detail
