#pragma once

#include <foldwise/detail/fitting/pipeline_prediction.hpp>

namespace foldwise {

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
  [[nodiscard]] std::vector<std::string> feature_names(const std::vector<std::string>& names) const {
    return detail::names_after(detail::steps_of(*this), detail::columns_named(names));
  }

  /// The same for a coded `Schema`, which also names the levels of its categories.
  template <class S>
    requires requires(const S& schema) { schema.input_columns(); }
  [[nodiscard]] std::vector<std::string> feature_names(const S& schema) const {
    return detail::names_after(detail::steps_of(*this), schema.input_columns());
  }

 private:
  template <class Ask, class X>
  [[nodiscard]] auto ask(const X& x) const {
    if constexpr (!OptsIn<std::tuple_element_t<0, Steps>> && !accepts_missing) detail::source_of(x)->check(Ask::caller);
    return detail::ask_through<Ask>(detail::steps_of(*this), x);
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
