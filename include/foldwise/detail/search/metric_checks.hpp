#pragma once

#include <foldwise/detail/search/scorer.hpp>

// Refusals of metrics whose scores would mislead a search.
namespace foldwise::detail {

/// A pooled rank metric compares rows that different models predicted. A fold that tests only one class has trained on
/// less of it, so its rows are ranked below the others: under leave-one-out a model without signal scores 0, not 1 / 2.
void check_folds_can_rank(const Dataset& data, const Folds& folds, std::string_view metric);

/// Throws if a metric of the caller's would choose the worst candidate, as a lambda that calls `r2_score` does. That
/// shows when useless predictions of a fold beat perfect ones, and none does worse.
void check_direction(const Dataset& data, const Folds& folds, const Scorer& scorer);

/// Throws if the metric cannot score a fold of so few rows.
void check_fold_size(std::string_view caller, const MetricTraits& metric, Index rows);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/metric_checks.ipp>
#endif
