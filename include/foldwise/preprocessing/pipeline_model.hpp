#pragma once

#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/detail/kernels/softmax.hpp>

namespace foldwise {
namespace detail {

template <class T>
concept FittedExpansion = OptsIn<T> && requires(const T& fitted) { fitted.monomials(); };
template <class T>
concept FittedMap = OptsIn<T> && requires(const T& fitted) { fitted.affine_map(); };
template <class T>
concept FittedLinear = OptsIn<T> && requires(const T& fitted) { fitted.fits(); };

/// Floating-point values in the caller's scalar type.
template <class Scalar, DenseData Values>
auto in_scalar(const Values& values) {
  using Result = std::conditional_t<std::floating_point<typename Values::Scalar>, Scalar, typename Values::Scalar>;
  return Eigen::Matrix<Result, Eigen::Dynamic, VectorData<Values> ? 1 : Eigen::Dynamic>(values.template cast<Result>());
}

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
    return in_scalar<Scalar>(probabilities_of(view(predict<double, Eigen::Dynamic>(fits, data))));
  }
};

/// Monomials are made a block at a time, and the map goes into the coefficients.
template <class Ask, class Model, class X>
auto ask_folded(const X& x, const Monomials* monomials, const AffineMap& map, const Model& model) {
  check_columns(Ask::caller, x.cols(), monomials != nullptr ? monomials->inputs() : model.fits().centre.size());
  const auto source = source_of(x);
  return Ask::folded(model, before_map(model.fits(), map),
                     {.caller = Ask::caller, .x = &source, .monomials = monomials});
}

template <class Ask, class X, class Model>
auto ask_through(const X& x, const Model& model) {
  if constexpr (FittedLinear<Model>) {
    return ask_folded<Ask>(x, nullptr, {}, model);
  } else {
    const auto& features = as_features(x);
    return Ask::plain(model, features);
  }
}

template <class Ask, class X, class First, class Second, class... Rest>
auto ask_through(const X& x, const First& first, const Second& second, const Rest&... rest) {
  if constexpr (FittedMap<First> && FittedLinear<Second>) {
    return ask_folded<Ask>(x, nullptr, first.affine_map(), second);
  } else if constexpr (FittedExpansion<First> && FittedLinear<Second>) {
    return ask_folded<Ask>(x, &first.monomials(), {}, second);
  } else if constexpr (FittedExpansion<First> && FittedMap<Second> && (FittedLinear<Rest> && ...)) {
    return ask_folded<Ask>(x, &first.monomials(), second.affine_map(), rest...);
  } else {
    const auto& features = as_features(x);
    return ask_through<Ask>(first.transform(features), second, rest...);
  }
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

}  // namespace detail

/// A fitted `Pipeline`: the fitted transformers, and then the model.
template <class... Fitted>
class PipelineModel {
 public:
  using fast_paths_of = PipelineModel;
  using Steps = std::tuple<Fitted...>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<std::tuple_element_t<0, Steps>>;

  explicit PipelineModel(Steps steps) : steps_(std::move(steps)) {}

  /// The columns between the steps are double; floating-point predictions are float if `x` is.
  template <FeatureData X>
  [[nodiscard]] auto predict(const X& x) const {
    return ask<detail::AskPredictions<detail::OutputScalar<X>>>(x);
  }

  template <FeatureData X>
    requires detail::GivesProbabilities<detail::LastOf<Steps>>
  [[nodiscard]] auto predict_proba(const X& x) const {
    return ask<detail::AskProbabilities<detail::OutputScalar<X>>>(x);
  }

  [[nodiscard]] auto classes() const
    requires requires(const detail::LastOf<Steps>& model) { model.classes(); }
  {
    return final_step().classes();
  }

  /// Predicts one sample of one target. If the steps are all foldwise's own, it does not allocate.
  [[nodiscard]] double predict_one(std::span<const double> sample) const { return predict_sample(sample); }
  [[nodiscard]] float predict_one(std::span<const float> sample) const {
    return static_cast<float>(predict_sample(sample));
  }

  template <std::size_t I>
  [[nodiscard]] const auto& step() const& {
    return std::get<I>(steps_);
  }
  template <std::size_t I>
  [[nodiscard]] auto step() const&& {
    return std::get<I>(steps_);
  }
  [[nodiscard]] const auto& final_step() const& { return detail::last_of(steps_); }
  [[nodiscard]] auto final_step() const&& { return detail::last_of(steps_); }
  [[nodiscard]] const Steps& steps() const& { return steps_; }
  [[nodiscard]] Steps steps() const&& { return steps_; }

  /// The names of the columns that the final step sees, given those of the input.
  [[nodiscard]] std::vector<std::string> feature_names(std::vector<std::string> names) const {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((names = std::get<I>(steps_).feature_names(names)), ...);
    }(std::make_index_sequence<detail::last_index<Steps>>());
    return names;
  }

 private:
  template <class Ask, class X>
  [[nodiscard]] auto ask(const X& x) const {
    if constexpr (!OptsIn<std::tuple_element_t<0, Steps>> && !accepts_missing) detail::source_of(x).check(Ask::caller);
    return std::apply([&](const Fitted&... steps) { return detail::ask_through<Ask>(x, steps...); }, steps_);
  }

  template <class Scalar>
  [[nodiscard]] double predict_sample(std::span<const Scalar> sample) const {
    if constexpr ((detail::Lazy<Fitted> && ...) && requires { std::get<0>(steps_).inputs(); }) {
      detail::check_sample("Pipeline::predict_one", sample, std::get<0>(steps_).inputs(), accepts_missing);
      const auto feature = [sample](Index j) { return static_cast<double>(detail::at(sample, j)); };
      return std::apply([&](const Fitted&... steps) { return detail::predict_lazily(feature, steps...); }, steps_);
    } else if constexpr (sizeof...(Fitted) == 1 && requires { final_step().predict_one(sample); }) {
      return final_step().predict_one(sample);
    } else {
      Eigen::MatrixXd row(1, std::ssize(sample));
      std::copy(sample.begin(), sample.end(), row.data());
      static_assert(VectorData<decltype(predict(row))>, "foldwise: predict_one needs a model with one target");
      return static_cast<double>(predict(row)(0));
    }
  }

  Steps steps_;
};

}  // namespace foldwise
