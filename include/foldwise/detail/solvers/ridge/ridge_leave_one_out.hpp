#pragma once

#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Delivers leave-one-out predictions from one fit. A row for which the formula is not accurate is left to a refit.
void ridge_leave_one_out(const LeaveOneOutRequest& request, bool fit_intercept);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/ridge/ridge_leave_one_out.ipp>
#endif
