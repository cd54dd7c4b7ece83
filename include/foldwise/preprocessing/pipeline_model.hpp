#pragma once

#include <foldwise/numerics/chain.hpp>
#include <foldwise/numerics/prediction.hpp>
#include <string>

namespace foldwise {
namespace detail {

template <class T>
concept FittedExpansion = OptsIn<T> && requires(const T& fitted) { fitted.monomials(); };
template <class T>
concept FittedMap = OptsIn<T> && requires(const T& fitted) { fitted.affine_map(); };
template <class T>
concept FittedLinear = OptsIn<T> && requires(const T& fitted) { fitted.fits(); };

/// Predicts from monomials made a block at a time, with the map folded into the coefficients.
template <class Scalar, class Model, class X>
auto predict_folded(const X& x, const Monomials* monomials, const AffineMap& map, const Model& model) {
  constexpr const char* caller = "Pipeline::predict";
  check_columns(caller, x.cols(), monomials != nullptr ? monomials->inputs() : model.fits().centre.size());
  const auto source = source_of(x);
  return predict<Scalar, Model::targets_at_compile_time>(before_map(model.fits(), map),
                                                         {.caller = caller, .x = &source, .monomials = monomials});
}

template <class Scalar, class X, class Model>
auto predict_through(const X& x, const Model& model) {
  if constexpr (FittedLinear<Model>) {
    return predict_folded<Scalar>(x, nullptr, {}, model);
  } else {
    const auto& features = as_features(x);
    source_of(features).check("Pipeline::predict");
    auto predictions = model.predict(features).eval();
    if constexpr (std::floating_point<typename decltype(predictions)::Scalar>) {
      return Eigen::Matrix<Scalar, Eigen::Dynamic, decltype(predictions)::ColsAtCompileTime>(
          predictions.template cast<Scalar>());
    } else {
      return predictions;
    }
  }
}

template <class Scalar, class X, class First, class Second, class... Rest>
auto predict_through(const X& x, const First& first, const Second& second, const Rest&... rest) {
  if constexpr (FittedMap<First> && FittedLinear<Second>) {
    return predict_folded<Scalar>(x, nullptr, first.affine_map(), second);
  } else if constexpr (FittedExpansion<First> && FittedLinear<Second>) {
    return predict_folded<Scalar>(x, &first.monomials(), {}, second);
  } else if constexpr (FittedExpansion<First> && FittedMap<Second> && (FittedLinear<Rest> && ...)) {
    return predict_folded<Scalar>(x, &first.monomials(), second.affine_map(), rest...);
  } else {
    return predict_through<Scalar>(first.transform(as_features(x)), second, rest...);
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

  explicit PipelineModel(Steps steps) : steps_(std::move(steps)) {}

  /// The columns between the steps are double; floating-point predictions are float if `x` is.
  template <FeatureData X>
  [[nodiscard]] auto predict(const X& x) const {
    return std::apply(
        [&](const Fitted&... steps) { return detail::predict_through<detail::OutputScalar<X>>(x, steps...); }, steps_);
  }

  /// Predicts one sample. If all the steps are foldwise's own, it does not allocate.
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
  template <class Scalar>
  [[nodiscard]] double predict_sample(std::span<const Scalar> sample) const {
    if constexpr (sizeof...(Fitted) > 1 && (detail::Lazy<Fitted> && ...)) {
      detail::check_sample("Pipeline::predict_one", sample, std::get<0>(steps_).inputs());
      const auto feature = [sample](Index j) { return static_cast<double>(detail::at(sample, j)); };
      return std::apply([&](const Fitted&... steps) { return detail::predict_lazily(feature, steps...); }, steps_);
    } else if constexpr (sizeof...(Fitted) == 1 && requires { final_step().predict_one(sample); }) {
      return final_step().predict_one(sample);
    } else {
      Eigen::MatrixXd row(1, std::ssize(sample));
      std::copy(sample.begin(), sample.end(), row.data());
      return static_cast<double>(predict(row)(0));
    }
  }

  Steps steps_;
};

}  // namespace foldwise
