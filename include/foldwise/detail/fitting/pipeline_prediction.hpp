#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/features/feature_steps.hpp>
#include <foldwise/detail/fitting/prediction.hpp>
#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/fitting/steps.hpp>

namespace foldwise::detail {

// What to ask of a pipeline's last step: `plain` of any model, and `folded` of a linear one into whose coefficients
// the steps before it have been folded.

template <class Scalar>
struct AskPredictions {
  static constexpr const char* caller = "Pipeline::predict";
  static auto plain(const auto& model, const auto& x) { return in_scalar<Scalar>(model.predict(x)); }
  static auto folded(const auto& model, const LinearFits& fits, const Dataset& data) {
    return model.template predict_folded<Scalar>(fits, data);
  }
};

template <class Scalar>
struct AskProbabilities {
  static constexpr const char* caller = "Pipeline::predict_proba";
  static auto plain(const auto& model, const auto& x) { return in_scalar<Scalar>(model.predict_proba(x)); }
  static auto folded(const auto& /*model*/, const LinearFits& fits, const Dataset& data) {
    return in_scalar<Scalar>(means_of(fits.link, view(predict<double, Eigen::Dynamic>(fits, data))));
  }
};

/// A fitted linear chain as one set of linear functions: the affine map has gone into the coefficients.
struct LoweredChain {
  MapPtr feature_map = {};  ///< Null if the features are the columns of X.
  LinearFits fits;
};

template <std::size_t First, class Steps>
LoweredChain lower(const Steps& fitted, [[maybe_unused]] Index inputs) {
  using Shape = Chain<Steps, First>;
  LoweredChain lowered{.fits = last_of(fitted).fits()};
  [[maybe_unused]] const auto append = [&](const auto& step) {
    lowered.feature_map =
        compose(lowered.feature_map, feature_map_of(step, lowered.feature_map ? lowered.feature_map->size() : inputs));
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (append(std::get<First + I>(fitted)), ...);
  }(std::make_index_sequence<Shape::map_index - First>());
  if constexpr (Shape::maps)
    lowered.fits = before_map(std::move(lowered.fits), std::get<Shape::map_index>(fitted).affine_map());
  return lowered;
}

/// Passes `x` through the fitted steps from `First` on, and asks the last.
template <class Ask, std::size_t First = 0, class Steps, class X>
auto ask_through(const Steps& fitted, const X& x) {
  if constexpr (Chain<Steps, First>::is_linear) {
    const auto [feature_map, fits] = lower<First>(fitted, x.cols());
    check_columns(Ask::caller, x.cols(), feature_map != nullptr ? feature_map->inputs() : fits.centre.size());
    return Ask::folded(last_of(fitted), fits,
                       {.caller = Ask::caller, .x = source_of(x).get(), .feature_map = feature_map.get()});
  } else {
    const auto& features = as_features(x);
    if constexpr (First == last_index<Steps>) {
      return Ask::plain(last_of(fitted), features);
    } else {
      return ask_through<Ask, First + 1>(fitted, std::get<First>(fitted).transform(features));
    }
  }
}

/// The names of the columns that the last of the `fitted` steps sees.
template <class Steps>
std::vector<std::string> names_after(const Steps& fitted, std::vector<Column> columns) {
  [[maybe_unused]] const auto follow = [&]<class Step>(const Step& step) {
    if constexpr (FittedExpansion<Step>) {
      check_names("Pipeline::feature_names", names_of(columns), step.inputs());
      columns = step.feature_map()->describe(columns);
    } else {
      columns = columns_named(step.feature_names(names_of(columns)));
    }
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (follow(std::get<I>(fitted)), ...);
  }(std::make_index_sequence<last_index<Steps>>());
  return names_of(columns);
}

using AnyFeature = double (*)(Index);

/// A step that can compute its output a value at a time, and so needs no buffer.
template <class T>
concept Lazy = OptsIn<T> && (requires(const T& step, AnyFeature feature) { step.transform_from(feature, 0); } ||
                             requires(const T& step, AnyFeature feature) { step.predict_from(feature); });

template <class Feature, class First, class... Rest>
double predict_lazily(const Feature& feature, const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first.predict_from(feature);
  } else {
    return predict_lazily([&](Index j) { return first.transform_from(feature, j); }, rest...);
  }
}

}  // namespace foldwise::detail
