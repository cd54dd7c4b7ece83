#pragma once

#include <foldwise/detail/solvers/glm/group_solver.hpp>
#include <foldwise/detail/solvers/lasso/alpha_range.hpp>
#include <foldwise/detail/solvers/lasso/screening.hpp>

namespace foldwise::detail {

/// A generalised linear model along descending alphas. With an l1 penalty on many features, a batch of alphas is solved
/// on screened candidates, and then checked against the gradient of every feature.
class GlmSolver {
 public:
  GlmSolver(const CentredProblem& problem, const Loss& loss, const ElasticNetSettings& settings,
            const SolveOptions& options)
      : problem_(problem),
        options_(options),
        loss_(loss),
        penalty_(problem.data().caller, 1, settings),
        null_scores_(problem.fit_intercept() ? loss.null_scores() : filled(loss.outputs(), 0)) {}

  [[nodiscard]] const ElasticNetPenalty& penalty() const { return penalty_; }

  /// Returns the solution at each alpha, in the form of `GlmObjective::to_solution`. It can be called only once.
  std::vector<SparseSolution> solve(std::span<const double> alphas) {
    constexpr Index few_coefficients = 150;  // a Hessian of this size costs less than the passes that screening adds
    if (penalty_.settings().l1_ratio == 0 || std::ssize(problem_.varying()) * loss_.outputs() <= few_coefficients) {
      alphas_ = alphas;
      extend(problem_.varying(), std::ssize(alphas));
      return std::move(path_);
    }
    const VectorXd correlations = null_correlations();
    const auto steepness = [&](Index j) { return penalty_.steepness(correlations[j]); };
    const std::vector<double> route = with_intermediate_alphas(alphas, first_entry(problem_, penalty_, steepness));
    alphas_ = route;
    solve_screened(correlations);
    std::vector<SparseSolution> wanted;
    for (std::size_t a = 0; a < route.size(); ++a) {
      if (route[a] == alphas[wanted.size()]) wanted.push_back(std::move(path_[a]));
    }
    return wanted;
  }

  /// Returns, after `solve`, the ascending features that could be in some minimum at one of the alphas.
  [[nodiscard]] Indices contenders() const {
    Indices features = problem_.varying();
    if (!is_near_bound_.empty())
      erase_where(features, [&](Index j) { return at(is_near_bound_, j) == 0 && penalty_.l1(j) > 0; });
    return features;
  }

  /// Returns the negative gradient along every feature, when only these `features` are fitted, with no penalty.
  VectorXd null_correlations(const Indices& features = {}) {
    static constexpr double no_penalty = 0;
    alphas_ = {&no_penalty, 1};
    const MatrixXd w = features.empty() ? to_matrix(view(null_scores_).transposed()) : extend(features, 1);
    return to_matrix(view(correlations(features, w)).transposed());
  }

 private:
  /// After a long fall in alpha, screening would admit far too many candidates. On wide data, this function therefore
  /// fills such a fall with alphas that halve.
  [[nodiscard]] std::vector<double> with_intermediate_alphas(std::span<const double> alphas, double largest) const {
    std::vector<double> route;
    for (const double alpha : alphas) {
      double last = std::min(largest, route.empty() ? largest : route.back());
      const bool needs_steps = problem_.rows() < 2 * problem_.features() * loss_.outputs() && 16 * alpha < last;
      while (needs_steps && last > 3 * alpha && last > 1e-7 * largest) route.push_back(last /= 2);
      route.push_back(alpha);
    }
    return route;
  }

  void solve_screened(const VectorXd& null_correlations) {
    // With sparse X, checking every feature costs little beside solving again for one that was missed.
    const bool is_sparse = problem_.data().is_sparse();
    Screening screening(problem_, penalty_, null_correlations);
    is_near_bound_.assign(to_size(problem_.features()), 0);
    while (path_.size() < alphas_.size()) {
      auto batch =
          alphas_.subspan(path_.size(), std::min<std::size_t>(is_sparse ? 4 : 8, alphas_.size() - path_.size()));
      while (batch.front() > 3 * batch.back()) batch = batch.first(batch.size() - 1);
      const Index known = std::ssize(screening.candidates());
      screening.extend(batch.back(),
                       is_sparse ? std::min<Index>(400, problem_.rows() / 4 + 8) + 2 * known : 60 + known / 2);
      const Index count = std::ssize(batch);
      const MatrixXd gradients = correlations(screening.candidates(), extend(screening.candidates(), count));
      Index accepted = 0;
      while (accepted < count && screening.missed(at(batch, accepted), view(gradients).row_range(accepted, 1)).empty())
        ++accepted;
      Indices support = path_.back().features;
      for (Index& coordinate : support) coordinate /= loss_.outputs();
      sort_distinct(support);
      screening.observe(batch, gradients, accepted,
                        slice(support, 0, std::ssize(support) - 1));  // without the intercept
      for (const Index j : problem_.varying()) {
        for (Index a = 0; a < accepted; ++a) {
          if (penalty_.steepness(gradients(a, j)) >= near_bound * at(batch, a) * penalty_.l1(j))
            at(is_near_bound_, j) = 1;
        }
      }
      retries_.resize(to_size(count - accepted));
      for (Index a = count - accepted - 1; a >= 0; --a, path_.pop_back()) at(retries_, a) = std::move(path_.back());
    }
  }

  /// Returns the relative Newton decrement to stop at. The coefficients' error is about its square root, so it goes far
  /// below the tolerance where passes are cheap. It goes less far for a fold, which is only scored, and for too many
  /// coefficients to factor.
  [[nodiscard]] double precision(const GlmObjective& objective) const {
    const bool is_small = objective.design().pass_nanoseconds(1) < 1e5;
    const double margin =
        options_.digits == Digits::enough_to_score ? (is_small ? 1e-7 : 1e-3) : (is_small ? 1e-9 : 1e-6);
    return std::max(1e-22,
                    penalty_.settings().tolerance *
                        (objective.size() > GlmHessian::largest_matrix && !is_small ? std::max(margin, 1e-4) : margin));
  }

  /// Appends the next `count` solutions on the ascending `features`. Returns them as the matrix W in [X 1] W.
  MatrixXd extend(const Indices& features, Index count) {
    const RowBlocks design(problem_, features, true);
    const GlmObjective objective(problem_, loss_, penalty_, design);
    GroupSolver solver(objective, precision(objective));
    const Index first = std::ssize(path_);
    MatrixXd points(objective.size(), count);
    for (Index done = 0; done < count; done += solver.group_size()) {
      const View group = view(points).column_range(done, std::min(solver.group_size(), count - done));
      for (Index k = 0; k < group.cols; ++k) copy(start(first + done + k, first, objective), group.column_range(k, 1));
      solver.solve(alphas_.subspan(path_.size(), to_size(group.cols)), group);
      for (Index k = 0; k < group.cols; ++k)
        path_.push_back(objective.to_solution(to_matrix(group.column_range(k, 1))));
    }
    return to_matrix(objective.as_coefficients(points));
  }

  /// Returns the negative gradient of the loss, solutions x features, at the solutions `w` on these `features`. Of
  /// several outputs, it takes the steepest.
  [[nodiscard]] MatrixXd correlations(const Indices& features, ConstView w) const {
    const Index outputs = loss_.outputs();
    const Index count = w.cols / outputs;
    MatrixXd slopes = RowBlocks(problem_, features, false).scores(w);
    for (Index a = 0; a < count; ++a) loss_.value_and_slopes(0, view(slopes).column_range(a * outputs, outputs));
    const MatrixXd gradients = problem_.unweighted_columns().correlate(slopes);
    MatrixXd result(count, gradients.cols());
    for (Index j = 0; j < result.cols(); ++j) {
      for (Index a = 0; a < count; ++a) {
        double strongest = -gradients(a * outputs, j);
        for (Index k = a * outputs + 1; k < (a + 1) * outputs; ++k)
          strongest =
              penalty_.steepness(-gradients(k, j)) > penalty_.steepness(strongest) ? -gradients(k, j) : strongest;
        result(a, j) = strongest;
      }
    }
    return result;
  }

  /// Returns the start that the caller gave for alpha `a`, in this problem's centring.
  [[nodiscard]] VectorXd given_start(Index a, const GlmObjective& objective) const {
    const LinearFits& fits = *options_.start;
    const Index outputs = loss_.outputs();
    const Centring& centring = problem_.centring();
    SparseSolution solution;
    for (Index k = 0; k < outputs; ++k) {
      double level = fits.levels[a * outputs + k];
      for (Index i = 0; i < fits.centre.size(); ++i) {
        const Index j = at(fits.features, i);
        const double slope = fits.coefficients(i, a * outputs + k);
        if (centring.scale[j] != 0) solution.add(j * outputs + k, slope / centring.scale[j]);
        level += slope * ((centring.origin[j] - fits.centre[i]) + centring.offset[j]);
      }
      if (problem_.fit_intercept()) solution.add(problem_.features() * outputs + k, level);
    }
    return objective.to_point(solution);
  }

  /// Returns the point to start from at alpha `a`. That is the solution of a failed attempt if there is one. Otherwise
  /// it is the latest solution, moved as the caller's starts move, or else extrapolated along the path.
  [[nodiscard]] VectorXd start(Index a, Index first_retry, const GlmObjective& objective) const {
    if (a - first_retry < std::ssize(retries_)) return objective.to_point(at(retries_, a - first_retry));
    const Index outputs = loss_.outputs();
    const bool is_given = options_.start != nullptr && options_.start->size() == std::ssize(alphas_) * outputs;
    const Index last = std::ssize(path_) - 1;
    if (last < 0 && is_given) return given_start(a, objective);
    if (last < 0)
      return objective.to_point(
          {consecutive(outputs, problem_.features() * outputs), {null_scores_.data(), null_scores_.data() + outputs}});
    const VectorXd latest = objective.to_point(path_.back());
    VectorXd x = latest;
    if (is_given) {
      add_scaled(x, 1, given_start(a, objective));
      add_scaled(x, -1, given_start(last, objective));
    } else if (last > 0 && at(alphas_, a) > at(alphas_, last) / 4 && at(alphas_, last - 1) > at(alphas_, last)) {
      const double steps = std::min(
          12.0, std::log(at(alphas_, last) / at(alphas_, a)) / std::log(at(alphas_, last - 1) / at(alphas_, last)));
      add_scaled(x, steps, latest);
      add_scaled(x, -steps, objective.to_point(at(path_, last - 1)));
    }
    for (Index i = 0; i < x.size(); ++i) {
      if (objective.has_kink(i, at(alphas_, a)) && x[i] * latest[i] <= 0) x[i] = 0;
    }
    return x;
  }

  const CentredProblem& problem_;
  SolveOptions options_;
  const Loss& loss_;
  ElasticNetPenalty penalty_;

  VectorXd null_scores_;
  std::vector<char> is_near_bound_;  ///< By feature; empty unless the path was screened.
  std::span<const double> alphas_;
  std::vector<SparseSolution> path_;
  std::vector<SparseSolution> retries_;  ///< The solutions of the last batch that lacked a feature.
};

}  // namespace foldwise::detail
