#pragma once

#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/features/step_data.hpp>
#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/fitting/steps.hpp>

namespace foldwise::detail {

/// A step of which we know only `fit` and `transform`.
template <class Step>
concept OpaqueTransformer = !FeatureStep<Step>;

/// Fits a user's step on a copy of its columns. It gets the targets if it can take them.
template <class Step>
auto fit_opaque_step(const Step& step, const StepData& data) {
  const MatrixXd x = data.matrix(AcceptsMissing<Step> ? Allowed::missing : Allowed::finite);
  const MatrixXd y = data.targets();
  const VectorXd own_weights = data.has_weights() ? data.weights() : VectorXd();
  const VectorXd* weights = optional_weights(own_weights);
  if constexpr (AcceptsTargets<Step, MatrixXd>) {
    if (y.cols() > 1) return fit_transformer(data.caller(), step, x, y, weights);
  }
  if (y.cols() == 1) return fit_transformer(data.caller(), step, x, VectorXd(y), weights);
  if constexpr (requires { step.fit(x); }) {
    return fit_with_optional_weights(data.caller(), step, weights, x);
  } else {
    reject(data.caller(), "a step needs y with one column, but y has ", y.cols());
  }
}

template <class Step>
auto fit_feature_step(const Step& step, const StepData& data) {
  if constexpr (OpaqueTransformer<Step>) {
    return fit_opaque_step(step, data);
  } else if constexpr (Expansion<Step>) {
    return step.fit_width(data.width());
  } else if constexpr (AffineTransformer<Step>) {
    return step.fit_columns(data.summary());
  } else {
    return step.fit_on(data);
  }
}

/// One of our fitted steps as a map.
template <FittedFeatureStep Fitted>
MapPtr feature_map_of(const Fitted& step, [[maybe_unused]] Index inputs) {
  if constexpr (FittedExpansion<Fitted>) {
    return step.feature_map();
  } else {
    const AffineMap& map = step.affine_map();
    return affine_columns(map.is_identity() ? inputs : map.scale.size(), map);
  }
}

template <class Fitted>
OpaqueStep opaque_step(const Fitted& step, Index inputs, Index outputs, bool accepts_missing, bool thread_safe) {
  const auto transform = [step](const MatrixXd& x) { return MatrixXd(step.transform(x).template cast<double>()); };
  OpaqueStep opaque{inputs, outputs, transform, {}, accepts_missing, thread_safe};
  if constexpr (requires(std::vector<std::string> names) { step.feature_names(names); })
    opaque.feature_names = [step](std::vector<std::string> names) { return step.feature_names(std::move(names)); };
  return opaque;
}

/// Fits the steps from `First` up to `End` in turn, and returns them in a tuple. Their maps are appended to `maps`.
template <std::size_t First, std::size_t End, class Steps>
auto fit_feature_steps([[maybe_unused]] const Steps& steps, [[maybe_unused]] const StepData& data,
                       [[maybe_unused]] std::vector<MapPtr>& maps) {
  if constexpr (First == End) {
    return std::tuple();
  } else {
    auto fitted = fit_feature_step(std::get<First>(steps), data);
    using Step = std::tuple_element_t<First, Steps>;
    if constexpr (OpaqueTransformer<Step>) {
      const MatrixXd row = data.matrix(Allowed::missing, 1);
      maps.push_back(opaque_map(opaque_step(fitted, row.cols(), std::as_const(fitted).transform(row).cols(),
                                            AcceptsMissing<Step>, ThreadSafe<Step>)));
    } else {
      maps.push_back(feature_map_of(fitted, data.width()));
    }
    if constexpr (First + 1 == End) {
      return std::tuple<decltype(fitted)>(std::move(fitted));
    } else {
      auto rest = fit_feature_steps<First + 1, End>(steps, data.after(maps.back()), maps);
      return std::tuple_cat(std::tuple<decltype(fitted)>(std::move(fitted)), std::move(rest));
    }
  }
}

}  // namespace foldwise::detail
