#pragma once

#include <foldwise/detail/solvers/lasso/tied_minima.hpp>

namespace foldwise::detail {

/// Whether a few rows already show that no combination of the `features` vanishes. That rules out ties for the price of
/// a small factorisation.
inline bool are_plainly_independent(const CentredProblem& problem, IndexSpan features) {
  constexpr Index most_features = 500;
  const Index p = std::ssize(features);
  if (problem.rows() <= p || p > most_features || problem.data().sparse() != nullptr) return false;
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

}  // namespace foldwise::detail
