#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Minimises RSS / 2n + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2) for each of the descending `alphas`.
LinearFits elastic_net_path(const TrainingSet& set, const ElasticNetSettings& settings, std::span<const double> alphas,
                            const SolveOptions& options = {});

/// Returns the alphas worth searching: from the one at which the first feature enters, downwards.
AlphaRange elastic_net_alpha_range(const TrainingSet& set, const ElasticNetSettings& settings);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/lasso/elastic_net_path.ipp>
#endif
