#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Minimises RSS + alpha |w|^2 for each of the descending `alphas`. At 0 it gives the minimum norm. Of
/// `penalty_factors` only the infinite ones count: their features are left out.
LinearFits ridge_path(const TrainingSet& set, bool fit_intercept, std::span<const double> alphas,
                      const SolveOptions& options = {}, std::span<const double> penalty_factors = {});

/// Does what `ridge_path` does at one alpha, for an X that is not sparse. A program that fits only through this
/// compiles no solver for paths or for sparse data.
struct DenseRidge {
  double alpha;
  bool fit_intercept;

  [[nodiscard]] LinearFits solve(const TrainingSet& set) const;
};

/// Returns the alphas worth searching: from well above the largest eigenvalue of A' A, where the fit is nearly flat, to
/// well below the least, where it is nearly least squares.
AlphaRange ridge_alpha_range(const TrainingSet& set, bool fit_intercept);

/// Delivers leave-one-out predictions from one fit. A row for which the formula is not accurate is left to a refit.
void ridge_leave_one_out(const LeaveOneOutRequest& request, bool fit_intercept);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/ridge/ridge_leave_one_out.ipp>
#include <foldwise/detail/solvers/ridge/ridge_path.ipp>
#endif
