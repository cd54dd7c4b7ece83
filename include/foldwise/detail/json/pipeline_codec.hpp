#pragma once

#include <foldwise/detail/json/codec.hpp>
#include <foldwise/detail/json/shape.hpp>
#include <foldwise/preprocessing/pipeline_model.hpp>

// Pipelines, and the winners of searches.
namespace foldwise::detail::json {

template <class Search>
struct Saved<TunedModel<Search>> {
  using Winner = Saved<typename TunedModel<Search>::Model>;
  using type = typename Winner::type;
  static const type& of(const TunedModel<Search>& model) { return Winner::of(model.best_model()); }
};

/// A pipeline folds its steps into the coefficients of a linear model, but not into those of a tuned one, and the two
/// round differently. Such a winner is therefore saved as a pipeline of one step, which keeps it apart as well.
template <class Step>
concept StaysApart = !FittedLinear<Step> && FittedLinear<typename Saved<Step>::type>;

template <class Step>
using SavedStep = std::conditional_t<StaysApart<Step>, PipelineModel<typename Saved<Step>::type>, Step>;

template <class Step>
Json write_step(const Step& step) {
  if constexpr (StaysApart<Step>) {
    return json::write_model(SavedStep<Step>(std::tuple(Saved<Step>::of(step))));
  } else {
    return json::write_model(step);
  }
}

/// `given` is the number of columns that the step gets, and becomes the number that it gives.
template <class Step>
auto read_step(const Node& node, Count& given) {
  auto step = read_model<SavedStep<Step>>(node);
  check_inputs(node, json::inputs_of(step), given, "the step before");
  given = json::outputs_of(step);
  return step;
}

template <class... Steps>
struct Codec<PipelineModel<Steps...>> {
  static constexpr const char* kind = "pipeline";

  static Json write(const PipelineModel<Steps...>& model) {
    Json steps = Json::array();
    std::apply([&](const Steps&... each) { (steps.push_back(json::write_step(each)), ...); }, model.steps());
    return {{"steps", std::move(steps)}};
  }

  static auto read(const Node& node) {
    const Node steps = node.member("steps");
    steps.check_size(Index{sizeof...(Steps)}, "step of the type asked for");
    return read_steps(steps, std::index_sequence_for<Steps...>());
  }

 private:
  template <std::size_t... I>
  static auto read_steps(const Node& steps, std::index_sequence<I...> /*positions*/) {
    Count columns;
    // Braces evaluate in order.
    return PipelineModel<Loaded<SavedStep<Steps>>...>(
        std::tuple<Loaded<SavedStep<Steps>>...>{read_step<Steps>(steps.element(Index{I}), columns)...});
  }
};

}  // namespace foldwise::detail::json
