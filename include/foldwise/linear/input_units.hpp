#pragma once

#include <foldwise/linear/regularization_path.hpp>

namespace foldwise {
namespace detail {

/// `model`, which is the last of the fitted `steps` or its base, for the columns that they would give without scalers.
template <class Steps, class Model>
Model without_scalers(const Steps& steps, const Model& model) {
  if constexpr (last_index<Steps> == 0) {
    return model;
  } else {
    return Model(Unscaling(steps).apply(model.fits()), model.fits().centre.size());
  }
}

template <class M>
concept EndsInLinearModel = requires(const LastOf<StepsOf<M>>& model) { model.fits(); };

}  // namespace detail

/// The linear model of a fitted pipeline, with all its scalers folded in. It applies to the raw features, or to their
/// polynomial expansion. Throws if a scaler precedes another kind of step, such as k-means.
template <detail::EndsInLinearModel M>
[[nodiscard]] auto in_input_units(const M& model) {
  const auto& steps = detail::steps_of(model);
  return detail::without_scalers(steps, detail::last_of(steps));
}

[[nodiscard]] inline RegularizationPath in_input_units(const RegularizationPath& path) {
  return path.without_scalers();
}

namespace detail {

template <class M>
concept EndsInExtendedModel = EndsInLinearModel<M> && requires { typename LastOf<StepsOf<M>>::PlainModel; };

}  // namespace detail

/// An alpha or a loss history belongs to the scaled columns, so the result is the plain model without them.
template <detail::EndsInExtendedModel M>
[[nodiscard]] auto in_input_units(const M& model) {
  using Steps = detail::StepsOf<M>;
  const auto& steps = detail::steps_of(model);
  const typename detail::LastOf<Steps>::PlainModel& plain = detail::last_of(steps);
  return detail::without_scalers(steps, plain);
}

}  // namespace foldwise
