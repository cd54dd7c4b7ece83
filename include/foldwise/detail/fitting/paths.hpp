#pragma once

#include <foldwise/detail/fitting/chain.hpp>

namespace foldwise::detail {

/// The positions of the alphas in the order of the path.
Indices checked_order(const TrainingSet& set, const VectorXd& alphas, PathOrder order);

/// Solves the path in its own order, and returns the fits in the caller's, with every feature.
LinearFits solve_in_order(const TrainingSet& set, const VectorXd& alphas, PathOrder path_order,
                          Callback<LinearFits(std::span<const double>)> solve_path);

/// `count` and `min_ratio` are checked before `find_range` reads any data.
VectorXd alphas_across(Index count, std::optional<double> min_ratio, Callback<AlphaRange()> find_range);

/// An estimator or a pipeline that can say which alphas matter on some data.
template <class E>
concept HasAlphaRange = requires(const LastOf<StepsOf<E>>& last, const TrainingSet& set) { last.alpha_range(set); };

template <class E, class X, class Y>
AlphaRange alpha_range_of(const E& estimator, const X& x, const Y& y, const FitContext& context) {
  static_assert(HasAlphaRange<E>,
                "foldwise: automatic alphas need a member alpha_range(set) that returns an AlphaRange");
  if constexpr (HasAlphaRange<E>) {
    return with_final_set("alpha_grid", estimator, x, y, context,
                          [](const auto& last, const TrainingSet& set) { return last.alpha_range(set); });
  } else {
    return {};
  }
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/paths.ipp>
#endif
