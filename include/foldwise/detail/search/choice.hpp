#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/base/view.hpp>
#include <foldwise/selection/options.hpp>

namespace foldwise::detail {

/// The mean of one candidate's scores and their spread, in which each fold counts by its weight.
struct FoldSpread {
  double mean = 0;
  double deviation = 0;       ///< The sample deviation, or 0 if only one fold counts.
  double standard_error = 0;  ///< Of the mean, as if the folds were independent.
  Index folds = 0;            ///< Those with any weight. The scores of the others are ignored.
};

/// `scores` is one row.
FoldSpread spread_over_folds(ConstView scores, const VectorXd& weights);

/// The winner among candidates with these `losses`, of which one is finite. It is the simplest whose loss ties with the
/// least or, under the one-standard-error rule, lies within a standard error of it. Of equally simple ones it is the
/// first. `is_within(loss, bound)` says whether a loss is at most the bound, but for rounding.
Index choose_candidate(const VectorXd& losses, Selection selection, Callback<bool(double, double)> is_within,
                       Callback<bool(Index, Index)> is_simpler, Callback<double(Index)> standard_error);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/choice.ipp>
#endif
