#pragma once

#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/preprocessing/pipeline_model.hpp>

namespace foldwise {
namespace detail {

template <class Steps>
inline constexpr bool starts_with_transformers = []<std::size_t... I>(std::index_sequence<I...>) {
  return (Transformer<std::tuple_element_t<I, Steps>> && ...);
}(std::make_index_sequence<last_index<Steps>>());

/// Polynomial columns are dense, and only a linear chain can centre implicitly.
template <class Steps>
inline constexpr bool keeps_sparse =
    AcceptsSparse<std::tuple_element_t<0, Steps>> &&
    (Chain<Steps>::is_linear ? !Chain<Steps>::expands && AcceptsSparse<LastOf<Steps>>
                             : last_index<Steps> == 0 || !AffineTransformer<std::tuple_element_t<0, Steps>>);

}  // namespace detail

/// Transformers followed by an estimator, as one estimator. Every step is fitted on the rows that `fit` is given, so
/// nothing leaks from a test fold.
template <class... Parts>
  requires(sizeof...(Parts) > 0)
class Pipeline {
 public:
  using Steps = std::tuple<Parts...>;
  static_assert(detail::starts_with_transformers<Steps>,
                "foldwise: every step but the last needs a const fit(X) whose result has transform(X)");
  static_assert(Estimator<detail::LastOf<Steps>> || detail::AcceptsSparse<detail::LastOf<Steps>>,
                "foldwise: the last step needs a const fit(X, y) whose result has predict(X)");

  using fast_paths_of = Pipeline;
  static constexpr bool thread_safe = (detail::ThreadSafe<Parts> && ...);
  static constexpr bool accepts_sparse = detail::keeps_sparse<Steps>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<std::tuple_element_t<0, Steps>>;
  static constexpr bool accepts_multiple_targets = detail::AcceptsTargets<detail::LastOf<Steps>, Eigen::MatrixXd>;

  Pipeline() = default;
  Pipeline(Parts... parts) : steps_(std::move(parts)...) {}
  explicit Pipeline(std::tuple<Parts...> steps) : steps_(std::move(steps)) {}

  template <FeatureData X, DenseData Y>
    requires detail::AcceptsFeatures<Pipeline, X> && detail::AcceptsTargets<Pipeline, Y>
  [[nodiscard]] auto fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, DenseData Y>
    requires detail::AcceptsFeatures<Pipeline, X> && detail::AcceptsTargets<Pipeline, Y>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  template <std::size_t I>
  [[nodiscard]] auto step() const {
    return std::get<I>(steps_);
  }
  [[nodiscard]] auto final_step() const { return detail::last_of(steps_); }
  [[nodiscard]] const Steps& steps() const& { return steps_; }
  [[nodiscard]] Steps steps() const&& { return steps_; }

  /// The first step in which one pipeline is simpler than the other decides.
  [[nodiscard]] bool simpler_than(const Pipeline& other) const {
    return detail::simpler_in_order(steps_, other.steps_);
  }

  [[nodiscard]] bool predicts_labels() const
    requires detail::TellsItsKind<detail::LastOf<Steps>>
  {
    return detail::last_of(steps_).predicts_labels();
  }

  [[nodiscard]] bool gives_probabilities() const
    requires detail::TellsItsKind<detail::LastOf<Steps>>
  {
    return detail::gives_probabilities(detail::last_of(steps_));
  }

  [[nodiscard]] Pipeline for_rows(const RowSelection& rows) const
    requires(detail::HoldsRowData<Parts> || ...)
  {
    return std::apply([&](const Parts&... parts) { return Pipeline(detail::for_rows(parts, rows)...); }, steps_);
  }

  friend bool operator==(const Pipeline& a, const Pipeline& b)
    requires(std::equality_comparable<Parts> && ...)
  {
    return a.steps_ == b.steps_;
  }

  template <FeatureData X, DenseData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return nest(detail::fit_steps("Pipeline::fit", detail::steps_of(*this), x, detail::as_targets(y), context,
                                  detail::SolveForModel<detail::TargetsOf<Y>>()));
  }

  /// Makes the model from the fitted steps, in which those of a nested pipeline are in line.
  template <class Fitted>
  [[nodiscard]] static auto nest(Fitted fitted) {  // NOLINT(performance-unnecessary-value-param): a flat one is moved.
    if constexpr (detail::Nested<Pipeline>) {
      constexpr std::size_t own = detail::last_index<Steps>;
      auto inner = detail::LastOf<Steps>::nest(detail::some_of<own, std::tuple_size_v<Fitted>>(fitted));
      return PipelineModel(
          std::tuple_cat(detail::some_of<0, own>(fitted), std::tuple<decltype(inner)>(std::move(inner))));
    } else {
      return PipelineModel(std::move(fitted));
    }
  }

 private:
  Steps steps_;
};

}  // namespace foldwise
