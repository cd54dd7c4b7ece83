#pragma once

#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/features/step_data.hpp>

namespace foldwise::detail {

/// What the fitted steps share that are a `FeatureMap`.
class MappedStep {
 public:
  [[nodiscard]] Index inputs() const { return map_->inputs(); }
  /// The number of columns that `transform` gives.
  [[nodiscard]] Index columns() const { return map_->size(); }

  /// The result is always in double.
  template <DenseData X>
  [[nodiscard]] MatrixXd transform(const X& x) const {
    return transform_source(*source_of(x));
  }

  /// Names the columns of `transform` after those of X.
  [[nodiscard]] std::vector<std::string> feature_names(const std::vector<std::string>& names) const;

  // The rest serves pipelines.

  [[nodiscard]] const MapPtr& feature_map() const { return map_; }

  /// Column `j` of the sample whose feature k is `input(k)`.
  template <std::invocable<Index> Input>
  [[nodiscard]] double transform_from(const Input& input, Index j) const {
    return map_->value(input, j);
  }

 protected:
  /// `name` is that of the step's settings, for messages.
  MappedStep(const char* name, MapPtr map) : name_(name), map_(std::move(map)) {}

 private:
  [[nodiscard]] MatrixXd transform_source(const Source& x) const;

  const char* name_;
  MapPtr map_;
};

/// The dataset for fitting a step by itself. Each of `rest`, in this order, is the targets or `Weights`.
struct StepArguments {
  template <DenseData X, class... Rest>
  StepArguments(std::string_view caller, const X& x, const Rest&... rest)
      : source(source_of(x)), data{.caller = caller, .x = source.get(), .may_have_missing = true} {
    (take(rest), ...);
    if (y.size() > 0) data.check_arguments();
    data.check_rows_and_weights();
  }

  void take(const Weights& weights) { data.weights = &weights.values; }
  template <DenseData Y>
  void take(const Y& targets) {
    data.y = view(y = as_targets(targets));
  }

  SourcePtr source;
  MatrixXd y;
  Dataset data;
};

/// The arguments after X that a step's `fit` takes: the targets, `Weights`, both or neither.
template <class... Rest>
concept TargetsAndWeights = sizeof...(Rest) <= 2 && ((DenseData<Rest> || std::same_as<Rest, Weights>) && ...);

/// Fits one of our steps outside a pipeline.
template <class Step, class... Arguments>
auto fit_alone(std::string_view caller, const Step& step, const Arguments&... arguments) {
  const StepArguments given(caller, arguments...);
  FitRows rows(given.data);
  return step.fit_on(StepData(given.data, rows));
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/mapped_step.ipp>
#endif
