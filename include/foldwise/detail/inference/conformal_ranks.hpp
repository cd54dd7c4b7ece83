#pragma once

#include <foldwise/detail/base/view.hpp>
#include <string_view>

// The order statistics from which conformal intervals are made.
namespace foldwise::detail {

/// ceil(coverage (rows + 1))
inline Index conformal_rank(double coverage, Index rows) { return share_rounded_up(coverage, rows + 1); }

/// Throws if the rank is past the last row, which would make the interval the whole line.
Index checked_conformal_rank(std::string_view caller, double coverage, Index rows);

/// Checks absolute residuals, and puts them in ascending order.
void sort_residuals(std::string_view caller, std::string_view name, VectorXd& residuals);

Index total_size(const std::vector<VectorXd>& lists);

/// The CV+ bounds of each row, whose predictions by the folds' models are a column of `centres`. Destroys those.
void bound_rows(const std::vector<VectorXd>& residuals, Index rank, View centres, double* lower, double* upper);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/conformal_ranks.ipp>
#endif
