#pragma once

#include <foldwise/detail/solvers/lasso/tied_minima.hpp>
#include <iterator>

// The choice among tied minima of the GLM objective.
namespace foldwise::detail {

/// Whether a few rows already show that no combination of the `features` vanishes. That rules out ties for the price of
/// a small factorisation.
inline bool are_plainly_independent(const CentredProblem& problem, IndexSpan features) {
  constexpr Index most_features = 500;
  const Index p = std::ssize(features);
  if (problem.rows() <= p || p > most_features || problem.data().sparse() != nullptr) return false;
  Indices sample(to_size(std::min(problem.rows(), 2 * p + 50)));
  const Index count = std::ssize(sample);
  for (Index i = 0; i < count; ++i) at(sample, i) = at(problem.set().row_indices(), i * problem.rows() / count);
  MatrixXd rows(count, p);
  problem.data().read(sample, features, problem.centring(), filled(count, 1).data(), rows);
  MatrixXd r = gram(rows);

  const VectorXd lengths = square_roots(r.diagonal());
  return cholesky_in_place(r) && inverse_gram_norm(r, lengths) <= 1e10;
}

/// The coefficients of alpha `a`, by the coordinates of `TiedMinima`.
inline SparseSolution by_coordinate(const LinearFits& fits, Index a, Index outputs) {
  Indices coordinates;
  std::vector<double> values;
  for (Index i = 0; i < fits.centre.size(); ++i) {
    for (Index k = 0; k < outputs; ++k) {
      if (fits.coefficients(i, a * outputs + k) == 0) continue;
      coordinates.push_back(at(fits.features, i) * outputs + k);
      values.push_back(fits.coefficients(i, a * outputs + k));
    }
  }
  return {std::move(coordinates), Numbers(values)};
}

/// A column for each alpha and output, from solutions by coordinate.
inline SolutionBlock by_output(const std::vector<SparseSolution>& path, Index outputs, Index features) {
  std::vector<SparseSolution> columns;
  for (const SparseSolution& solution : path) {
    for (Index k = 0; k < outputs; ++k) {
      Indices own = consecutive(solution.values.size());
      erase_where(own, [&](Index i) { return at(solution.features, i) % outputs != k; });
      columns.push_back({select(solution.features, own), select(solution.values, own)});
      for (Index& coordinate : columns.back().features) coordinate /= outputs;
    }
  }
  return {columns, features};
}

/// Replaces each of `fits`, a minimum at its alpha, by the minimum of least norm. Only the ascending `contenders` can
/// enter. The problem is centred on its means.
inline void resolve_glm_ties(const CentredProblem& problem, const Loss& loss, const ElasticNetSettings& settings,
                             std::span<const double> alphas, const Indices& contenders, LinearFits& fits) {
  const Index outputs = loss.outputs();
  Indices features;
  std::ranges::set_union(contenders, fits.features, std::back_inserter(features));
  // With an even number of classes, even one feature's coefficients can shift together at no cost in their l1 norm.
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
  std::vector<SparseSolution> path;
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
      path.push_back(by_coordinate(fits, a, outputs));
      ties.note(a, at(alphas, a), path.back(), view(correlations).row_range((a - first) * outputs, outputs), features,
                false);
    }
  }
  if (!ties.resolve(path)) return;
  SolutionBlock block = by_output(path, outputs, problem.features());
  fits = problem.fits(std::move(block.features), std::move(block.values), &levels);
}

}  // namespace foldwise::detail
