#pragma once

#include <foldwise/detail/data/dense_source.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/solvers/glm/glm_path.hpp>
#include <foldwise/detail/solvers/glm/screened_path.hpp>
#include <foldwise/detail/solvers/glm/ties.hpp>
#include <foldwise/detail/solvers/ridge/ridge_system.hpp>

namespace foldwise::detail {

inline LinearFits solve_glm(const CentredProblem& problem, const Loss& loss, const ElasticNetSettings& settings,
                            std::span<const double> alphas, const SolveOptions& options) {
  const Index outputs = loss.outputs();
  GlmPath path(problem, loss, settings, options);
  std::vector<SparseSolution> columns;
  VectorXd levels(std::ssize(alphas) * outputs);
  for (const GlmSolution& solution : path.solve(alphas)) {
    const Index count = std::ssize(solution.features);
    for (Index k = 0; k < outputs; ++k) {
      levels[std::ssize(columns)] = solution.values(count, k);
      columns.push_back({solution.features, to_matrix(view(solution.values).block(0, k, count, 1))});
    }
  }
  SolutionBlock block(columns, problem.features());
  LinearFits fits = problem.fits(std::move(block.features), std::move(block.values), &levels);
  if (!TiedMinima::are_possible(settings, alphas.back())) return fits;
  std::optional<CentredProblem> on_means;
  if (!problem.is_centred_on_means()) on_means.emplace(problem.set(), settings.fit_intercept, settings.penalty_factors);
  resolve_glm_ties(on_means ? *on_means : problem, loss, settings, alphas, path.contenders(), fits);
  return fits;
}

/// Under a plain ridge the coefficients lie in the span of the rows. With A A' = R' R, the n columns of R' then pose
/// the same problem as all the features. Empty if that does not apply, or is not accurate.
inline std::optional<LinearFits> solve_glm_in_row_space(const CentredProblem& problem, const Loss& loss,
                                                        const ElasticNetSettings& settings,
                                                        std::span<const double> alphas, Digits digits) {
  const Index n = problem.rows();
  const Dataset& data = problem.data();
  const bool is_plain_ridge =
      settings.l1_ratio == 0 && !settings.positive && settings.penalty_factors.empty() && alphas.back() > 0;
  if (!is_plain_ridge || std::ssize(problem.varying()) < 2 * n || n > 2000 ||
      (data.sparse() != nullptr && !problem.is_small(2 * n, 2 * n)))
    return std::nullopt;
  const VectorXd ones = filled(n, 1);
  MatrixXd r = problem.unweighted_columns().row_gram();
  // Centring makes A A' singular. A constant feature mends that, and the intercept leaves it nothing to do.
  const double lift = problem.fit_intercept() ? r.trace() / to_double(n * n) : 0;
  shift_and_scale(r.data(), lift, 1, 0, r.size());
  mirror_lower(r);
  const VectorXd lengths = square_roots(r.diagonal());
  if (!cholesky_in_place(r) || !(inverse_gram_norm(r, lengths) <= condition_limit)) return std::nullopt;
  clear_below_diagonal(r);

  const DenseSource<double> source(view(std::as_const(r)).transposed());
  const TrainingSet narrow(Dataset{.caller = data.caller, .x = &source, .y = ones, .weights = &loss.weights()});
  LinearFits fits = with_every_feature(
      solve_glm(CentredProblem(narrow, problem.fit_intercept()), loss, settings, alphas, {.digits = digits}), n);
  solve_upper(r, view(fits.coefficients));
  for (Index k = 0; k < fits.size(); ++k) fits.intercepts[k] += lift * dot(&fits.coefficients(0, k), ones.data(), n);
  return problem.fits(consecutive(problem.features()),
                      to_matrix(view(problem.unweighted_columns().correlate(fits.coefficients)).transposed()),
                      &fits.intercepts);
}

FOLDWISE_ENTRY void finish_glm_fits(const Loss& loss, bool fit_intercept, LinearFits& fits) {
  loss.describe(fits);
  const Index outputs = loss.outputs();
  for (Index first = 0; outputs > 1 && fit_intercept && first < fits.size(); first += outputs) {
    const double mean = sum_of(select(fits.intercepts, consecutive(outputs, first))) / to_double(outputs);
    shift_and_scale(&fits.intercepts[first], -mean, 1, 0, outputs);
    shift_and_scale(&fits.levels[first], -mean, 1, 0, outputs);
  }
}

FOLDWISE_ENTRY LinearFits glm_path(const TrainingSet& set, const Loss& loss, const ElasticNetSettings& settings,
                                   std::span<const double> alphas, const SolveOptions& options) {
  CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  problem.centre_on_typical_rows();
  const Index outputs = loss.outputs();
  check_memory(set.data().caller, "the scores of every class", bytes_of(set.rows() + 30 * set.features(), outputs),
               set.data().memory_limit);
  std::optional<LinearFits> from_rows = solve_glm_in_row_space(problem, loss, settings, alphas, options.digits);
  LinearFits fits = from_rows ? std::move(*from_rows) : solve_glm(problem, loss, settings, alphas, options);
  finish_glm_fits(loss, settings.fit_intercept, fits);
  return fits;
}

FOLDWISE_ENTRY AlphaRange glm_alpha_range(const TrainingSet& set, const Loss& loss,
                                          const ElasticNetSettings& settings) {
  const CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  // With fewer, the classes tend to be separable, and a tiny alpha is slow and useless.
  const Index rows_per_feature = 5 * loss.outputs();
  if (settings.l1_ratio == 0) {
    // A row's curvature is at most 1 / 4, and far less where it is classified confidently.
    const ColumnScales scales(problem, ElasticNetPenalty(set.data().caller, 1, settings));
    if (scales.ridge_sum == 0) return {};
    const double least = std::max(1e-6 * scales.least_ridge, least_alpha);
    return {10 * scales.ridge_sum, least, probe_below(least, problem, rows_per_feature)};
  }
  GlmPath path(problem, loss, settings, {});
  Indices unpenalised = problem.varying();
  erase_where(unpenalised, [&](Index j) { return path.penalty().l1(j) > 0; });
  const VectorXd correlations = path.null_correlations(unpenalised);
  // Just above the first entry, so that the solver's tolerance cannot let a coefficient in.

  AlphaRange range = sparse_alpha_range(problem, path.penalty(), loss.null_curvature(),
                                        [&](Index j) { return (1 + 1e-12) * path.penalty().draw(correlations[j]); });
  range.probe = probe_below(range.least, problem, rows_per_feature);
  return range;
}

}  // namespace foldwise::detail
