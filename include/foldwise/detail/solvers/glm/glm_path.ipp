#include <foldwise/detail/data/dense_source.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/solvers/glm/glm_path.hpp>
#include <foldwise/detail/solvers/glm/glm_solver.hpp>
#include <foldwise/detail/solvers/lasso/tied_minima.hpp>
#include <foldwise/detail/solvers/ridge/ridge_system.hpp>

namespace foldwise::detail {

/// Whether a few rows already show that no combination of the `features` vanishes. That rules out ties for the price of
/// a small factorisation.
inline bool are_plainly_independent(const CentredProblem& problem, IndexSpan features) {
  constexpr Index most_features = 500;
  const Index p = std::ssize(features);
  if (problem.rows() <= p || p > most_features || problem.data().is_sparse()) return false;
  const Indices sample = problem.spread_rows(2 * p + 50);
  const Index count = std::ssize(sample);
  MatrixXd rows(count, p);
  problem.data().read(sample, features, problem.centring(), filled(count, 1).data(), rows);
  MatrixXd r = gram(rows);
  return cholesky_condition(r) <= 1e10;
}

/// Replaces each of `fits`, a minimum at its alpha, by the minimum of least norm. `path` has the same coefficients, and
/// only these `features` can enter. The problem must be centred on its means.
inline void resolve_glm_ties(const CentredProblem& problem, const Loss& loss, const ElasticNetSettings& settings,
                             std::span<const double> alphas, Indices features, std::span<SparseSolution> path,
                             LinearFits& fits) {
  const Index outputs = loss.outputs();
  for (const Index j : fits.features) features.push_back(j);
  sort_distinct(features);
  // With an even number of outputs, even one feature's coefficients can shift together at no cost in their l1 norm.
  if (outputs % 2 == 1 && are_plainly_independent(problem, features)) return;

  // The scores at the features' means are the same for all minima.
  const VectorXd means = problem.fits(fits.features, zeros(fits.centre.size(), 0)).centre;
  VectorXd levels = fits.levels;
  for (Index k = 0; k < fits.size(); ++k) {
    for (Index i = 0; i < means.size(); ++i) levels[k] += (means[i] - fits.centre[i]) * fits.coefficients(i, k);
  }

  const ElasticNetPenalty penalty(problem.data().caller, 1, settings);
  TiedMinima ties(problem, penalty, outputs, 10 * std::sqrt(problem.weight()));
  const Columns& columns = problem.unweighted_columns();

  const Index batch = std::clamp<Index>(16 / outputs, 1, std::ssize(alphas));
  MatrixXd correlations(batch * outputs, problem.features());  // Only the columns of `features` are used.
  for (Index first = 0; first < std::ssize(alphas); first += batch) {
    const Index count = std::min(batch, std::ssize(alphas) - first);
    MatrixXd slopes(problem.rows(), count * outputs);
    for (Index k = 0; k < slopes.cols(); ++k) std::fill_n(&slopes(0, k), slopes.rows(), levels[first * outputs + k]);
    columns.add_combination(slopes, fits.features, view(fits.coefficients).column_range(first * outputs, slopes.cols()),
                            1);
    for (Index a = 0; a < count; ++a) loss.value_and_slopes(0, view(slopes).column_range(a * outputs, outputs));
    set_scaled(slopes.data(), -1, slopes.data(), slopes.size());
    const MatrixXd known = columns.correlate(slopes, features);
    for (Index i = 0; i < known.cols(); ++i) std::copy_n(&known(0, i), known.rows(), &correlations(0, at(features, i)));
    for (Index a = first; a < first + count; ++a) {
      ties.note(a, at(alphas, a), at(path, a), view(correlations).row_range((a - first) * outputs, outputs), features,
                false);
    }
  }
  if (!ties.resolve(path)) return;
  SolutionBlock block(path, problem.features(), outputs);
  fits = problem.fits(std::move(block.features), std::move(block.values), &levels);
}

/// Solves along the path, and then chooses the least norm among tied minima.
inline LinearFits solve_glm(const CentredProblem& problem, const Loss& loss, const ElasticNetSettings& settings,
                            std::span<const double> alphas, const SolveOptions& options) {
  const Index outputs = loss.outputs();
  GlmSolver solver(problem, loss, settings, options);
  std::vector<SparseSolution> path = solver.solve(alphas);
  VectorXd levels(std::ssize(alphas) * outputs);
  for (Index k = levels.size() - 1; k >= 0; --k) {  // each solution ends with its intercepts
    SparseSolution& solution = at(path, k / outputs);
    levels[k] = solution.values.back();
    solution.values.pop_back();
    solution.features.pop_back();
  }
  SolutionBlock block(path, problem.features(), outputs);
  LinearFits fits = problem.fits(std::move(block.features), std::move(block.values), &levels);
  if (!TiedMinima::are_possible(settings, alphas.back())) return fits;
  if (problem.is_centred_on_means()) {
    resolve_glm_ties(problem, loss, settings, alphas, solver.contenders(), path, fits);
  } else {
    const CentredProblem on_means(problem.set(), settings.fit_intercept, settings.penalty_factors);
    resolve_glm_ties(on_means, loss, settings, alphas, solver.contenders(), path, fits);
  }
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
  constexpr Index most_rows = 2000;  // beyond this, A A' costs more than the passes that it saves
  if (!is_plain_ridge || std::ssize(problem.varying()) < 2 * n || n > most_rows ||
      (data.is_sparse() && !problem.is_small(2 * n, 2 * n)))
    return std::nullopt;
  const VectorXd ones = filled(n, 1);
  MatrixXd r = problem.unweighted_columns().row_gram();
  // Centring makes A A' singular. Adding a constant feature mends that, and the intercept makes its coefficient zero.
  double trace = 0;
  for (Index i = 0; i < n; ++i) trace += r(i, i);
  const double constant_square = problem.fit_intercept() ? trace / to_double(n * n) : 0;
  shift_and_scale(r.data(), constant_square, 1, 0, r.size());
  mirror_lower(r);
  if (!(cholesky_condition(r) <= condition_limit)) return std::nullopt;
  clear_below_diagonal(r);

  const DenseSource<double> source(view(std::as_const(r)).transposed());
  const TrainingSet narrow(Dataset{.caller = data.caller, .x = &source, .y = ones, .weights = &loss.weights()});
  LinearFits fits = with_every_feature(
      solve_glm(CentredProblem(narrow, problem.fit_intercept()), loss, settings, alphas, {.digits = digits}), n);
  solve_upper(r, view(fits.coefficients));
  for (Index k = 0; k < fits.size(); ++k)
    fits.intercepts[k] += constant_square * dot(&fits.coefficients(0, k), ones.data(), n);
  return problem.fits(consecutive(problem.features()),
                      to_matrix(view(problem.unweighted_columns().correlate(fits.coefficients)).transposed()),
                      &fits.intercepts);
}

FOLDWISE_ENTRY void finish_glm_fits(const Loss& loss, bool fit_intercept, LinearFits& fits) {
  loss.set_link(fits);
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
  check_memory(set.data().caller, "the scores of every output", bytes_of(set.rows() + 30 * set.features(), outputs),
               set.data().memory_limit);
  std::optional<LinearFits> from_rows = solve_glm_in_row_space(problem, loss, settings, alphas, options.digits);
  LinearFits fits = from_rows ? std::move(*from_rows) : solve_glm(problem, loss, settings, alphas, options);
  finish_glm_fits(loss, settings.fit_intercept, fits);
  return fits;
}

FOLDWISE_ENTRY AlphaRange glm_alpha_range(const TrainingSet& set, const Loss& loss,
                                          const ElasticNetSettings& settings) {
  const CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  // With fewer rows than this, the loss tends to have no minimum, and a tiny alpha is slow and useless.
  const Index rows_per_feature = 5 * loss.outputs();
  if (settings.l1_ratio == 0) {
    // The range suits curvatures from 1 down to those of rows that are fitted very closely. A curvature above 1 shifts
    // the range.
    const double curvature = std::max(1.0, loss.null_curvature());
    const ColumnScales scales(problem, ElasticNetPenalty(set.data().caller, 1, settings));
    if (scales.ridge_sum == 0) return {};
    const double least = std::max(1e-6 * curvature * scales.least_ridge, least_alpha);
    return {10 * curvature * scales.ridge_sum, least, probe_below(least, problem, rows_per_feature)};
  }
  GlmSolver path(problem, loss, settings, {});
  Indices unpenalised = problem.varying();
  erase_where(unpenalised, [&](Index j) { return path.penalty().l1(j) > 0; });
  const VectorXd correlations = path.null_correlations(unpenalised);
  // The range starts just above the first entry, so that the solver's tolerance cannot let a coefficient in.

  AlphaRange range = l1_alpha_range(problem, path.penalty(), loss.null_curvature(),
                                    [&](Index j) { return (1 + 1e-12) * path.penalty().steepness(correlations[j]); });
  range.probe = probe_below(range.least, problem, rows_per_feature);
  return range;
}

}  // namespace foldwise::detail
