#pragma once

#include <foldwise/detail/search/candidate_path.hpp>
#include <foldwise/detail/streaming/summarised_rows.hpp>

namespace foldwise::detail {

/// Cross-validates the paths on summarised data, whose folds are the "rows" that `splits` splits.
std::vector<ScoreTable> score_moments(const SummarisedData& summarised, const Folds& splits,
                                      const std::vector<CandidatePath>& paths, Index candidates,
                                      std::span<const Scoring> scorings, bool thread_safe,
                                      const ProgressCallback& progress);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/streaming/moment_scores.ipp>
#endif
