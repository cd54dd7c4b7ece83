#pragma once

#include <foldwise/detail/solvers/common/requests.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Gives `fits` the loss's link. With several outputs, whose common shift is arbitrary, it makes the intercepts sum to
/// 0.
void finish_glm_fits(const Loss& loss, bool fit_intercept, LinearFits& fits);

/// Minimises the loss + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2) for each of the descending `alphas`.
LinearFits glm_path(const TrainingSet& set, const Loss& loss, const ElasticNetSettings& settings,
                    std::span<const double> alphas, const SolveOptions& options = {});

/// Returns the alphas worth searching.
AlphaRange glm_alpha_range(const TrainingSet& set, const Loss& loss, const ElasticNetSettings& settings);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/glm/glm_path.ipp>
#endif
