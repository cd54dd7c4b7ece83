#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Minimises RSS + alpha |w|^2 for each of the descending `alphas`. At 0 it gives the minimum norm. Of
/// `penalty_factors` only the infinite ones count: their features are left out.
LinearFits ridge_path(const TrainingSet& set, bool fit_intercept, std::span<const double> alphas,
                      const SolveOptions& options = {}, std::span<const double> penalty_factors = {});

/// Does what `ridge_path` does at one alpha, if X is not sparse. A program that calls only this compiles no solver for
/// paths or for sparse data.
LinearFits dense_ridge(const TrainingSet& set, bool fit_intercept, double alpha);

/// Returns the alphas worth searching: from well above the largest eigenvalue of A' A, where the fit is nearly flat, to
/// well below the least, where it is nearly least squares.
AlphaRange ridge_alpha_range(const TrainingSet& set, bool fit_intercept);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/ridge/ridge_path.ipp>
#endif
