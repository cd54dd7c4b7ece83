#pragma once

#include <foldwise/linear/regularization_path.hpp>

namespace foldwise {
namespace detail {

/// Folds into `model` the affine steps that come directly before step `I`.
template <std::size_t I, class Steps, class Model>
Model fold_maps(const Steps& steps, const Model& model) {
  if constexpr (I > 0) {
    if constexpr (requires { std::get<I - 1>(steps).affine_map(); }) {
      return fold_maps<I - 1>(
          steps, Model(before_map(model.fits(), std::get<I - 1>(steps).affine_map()), model.fits().centre.size()));
    }
  }
  return model;
}

template <class M>
concept EndsInLinearModel = requires(const LastOf<StepsOf<M>>& model) { model.fits(); };

}  // namespace detail

/// The linear model of a fitted pipeline, with the scaler before it folded in. It applies to the columns that entered
/// the scaler: the raw features, or their polynomial expansion.
template <detail::EndsInLinearModel M>
[[nodiscard]] auto in_input_units(const M& model) {
  const auto& steps = detail::steps_of(model);
  return detail::fold_maps<detail::last_index<detail::StepsOf<M>>>(steps, detail::last_of(steps));
}

[[nodiscard]] inline RegularizationPath in_input_units(const RegularizationPath& path) { return path.before_map(); }

}  // namespace foldwise
