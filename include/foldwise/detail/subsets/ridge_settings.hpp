#pragma once

#include <foldwise/detail/search/candidate_path.hpp>

namespace foldwise::detail {

/// A ridge regression whose subsets of features can be scored from moments.
struct RidgeSettings {
  double alpha = 0;
  bool fit_intercept = true;
  std::function<AffineMap(const ColumnSummary&)> fit_map = {};  ///< Empty, or a map that treats each column by itself.
};

/// The result is empty unless the last step declares a `ridge_alpha()`, and any step before it `treats_columns_apart`.
template <class E>
std::optional<RidgeSettings> ridge_settings([[maybe_unused]] const E& estimator) {
  using Steps = StepsOf<E>;
  if constexpr (Chain<Steps>::is_linear && !Chain<Steps>::expands &&
                requires(const LastOf<Steps>& last) { last.ridge_alpha(); } && (last_index<Steps> == 0 || requires {
                  requires std::tuple_element_t<0, Steps>::treats_columns_apart;
                })) {
    const Steps steps = steps_of(estimator);
    return RidgeSettings{last_of(steps).ridge_alpha(), last_of(steps).fit_intercept,
                         path_without_candidates(steps).fit_map};
  } else {
    return std::nullopt;
  }
}

}  // namespace foldwise::detail
