#pragma once

#include <foldwise/solvers/logistic_path.hpp>

namespace foldwise::detail {

inline LinearFits solve_logistic(const Problem& problem, const LabelledRows& labels, const ElasticNetSettings& settings,
                                 std::span<const double> alphas) {
  const Index outputs = labels.outputs();
  std::vector<SparseSolution> columns;
  VectorXd levels(std::ssize(alphas) * outputs);
  for (const LogisticSolution& solution : LogisticPath(problem, labels, settings).solve(alphas)) {
    const Index count = std::ssize(solution.features);
    for (Index k = 0; k < outputs; ++k) {
      levels[std::ssize(columns)] = solution.values(count, k);
      columns.push_back({solution.features, to_matrix(view(solution.values).block(0, k, count, 1))});
    }
  }
  SolutionBlock block(columns, problem.features());
  return problem.fits(std::move(block.features), std::move(block.values), &levels);
}

/// Under a plain ridge the coefficients lie in the span of the rows. With A A' = R' R, the n columns of R' then pose
/// the same problem as all the features. Empty if that does not apply, or is not accurate.
inline std::optional<LinearFits> solve_logistic_in_row_space(const Problem& problem, const LabelledRows& labels,
                                                             const ElasticNetSettings& settings,
                                                             std::span<const double> alphas) {
  const Index n = problem.rows();
  const Dataset& data = problem.data();
  const bool is_plain_ridge =
      settings.l1_ratio == 0 && !settings.positive && settings.penalty_factors.empty() && alphas.back() > 0;
  if (!is_plain_ridge || std::ssize(problem.varying()) < 2 * n || n > 2000 ||
      (data.sparse() != nullptr && !problem.is_small(2 * n, 2 * n)))
    return std::nullopt;
  const VectorXd ones = filled(n, 1);
  const auto columns =
      make_columns(data, problem.set().row_indices(), ones, problem.frame(), problem.has_mild_offsets());
  MatrixXd r = columns->row_gram();
  // Centring makes A A' singular. A constant feature mends that, and the intercept leaves it nothing to do.
  const double lift = problem.fit_intercept() ? r.trace() / to_double(n * n) : 0;
  shift_and_scale(r.data(), lift, 1, 0, r.size());
  mirror_lower(r);
  const VectorXd lengths = square_roots(r.diagonal());
  if (!cholesky_in_place(r) || !(inverse_gram_norm(r, lengths) <= condition_limit)) return std::nullopt;
  clear_below_diagonal(r);

  const DenseSource<double> source(view(std::as_const(r)).transposed());
  const TrainingSet narrow(Dataset{.caller = data.caller, .x = &source, .y = labels.truth, .weights = &labels.weights});
  LinearFits fits =
      with_every_feature(solve_logistic(Problem(narrow, problem.fit_intercept()), labels, settings, alphas), n);
  solve_upper(r, view(fits.coefficients));
  for (Index k = 0; k < fits.size(); ++k) fits.intercepts[k] += lift * dot(&fits.coefficients(0, k), ones.data(), n);
  return problem.fits(consecutive(problem.features()),
                      to_matrix(view(columns->correlate(fits.coefficients)).transposed()), &fits.intercepts);
}

/// Minimises the weighted sum of log losses + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2) for each of the
/// descending `alphas`.
inline LinearFits logistic_path(const TrainingSet& set, const ElasticNetSettings& settings, bool balanced,
                                std::span<const double> alphas) {
  const LabelledRows labels(set, balanced);
  Problem problem(set, settings.fit_intercept);
  problem.centre_on_typical_rows();
  const Index outputs = labels.outputs();
  check_memory(set.data().caller, "the scores of every class", bytes_of(set.rows() + 30 * set.features(), outputs),
               set.data().memory_limit);
  std::optional<LinearFits> from_rows = solve_logistic_in_row_space(problem, labels, settings, alphas);
  LinearFits fits = from_rows ? std::move(*from_rows) : solve_logistic(problem, labels, settings, alphas);
  fits.classes = labels.classes;
  for (Index first = 0; outputs > 1 && settings.fit_intercept && first < fits.size(); first += outputs) {
    const double mean = sum_of(fits.intercepts.segment(first, outputs)) / to_double(outputs);
    for (Index k = first; k < first + outputs; ++k) {
      fits.intercepts[k] -= mean;
      fits.levels[k] -= mean;
    }
  }
  return fits;
}

inline AlphaRange logistic_alpha_range(const TrainingSet& set, const ElasticNetSettings& settings, bool balanced) {
  const LabelledRows labels(set, balanced);
  const Problem problem(set, settings.fit_intercept);
  if (settings.l1_ratio == 0) {
    // A row's curvature is at most 1 / 4, and far less where it is classified confidently.
    const VectorXd lengths = select(problem.norms(), problem.varying());
    if (lengths.size() == 0) return {};
    const double trace = dot(lengths, lengths);
    return {.largest = 10 * trace, .min_ratio = std::max(1e-7 * square(least_of(lengths)) / trace, 1e-15)};
  }
  LogisticPath path(problem, labels, settings);
  Indices unpenalised = problem.varying();
  std::erase_if(unpenalised, [&](Index j) { return path.penalty().l1(j) > 0; });
  const VectorXd correlations = path.null_correlations(unpenalised);
  // Just above the first entry, so that the solver's tolerance cannot let a coefficient in.
  return l1_alpha_range(problem, path.penalty(),
                        [&](Index j) { return (1 + 1e-12) * path.penalty().draw(correlations[j]); });
}

}  // namespace foldwise::detail
