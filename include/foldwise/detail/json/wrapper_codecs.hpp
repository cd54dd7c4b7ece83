#pragma once

#include <foldwise/detail/json/codec.hpp>
#include <foldwise/detail/json/shape.hpp>
#include <foldwise/diagnostics/conformal_models.hpp>
#include <foldwise/diagnostics/subset_model.hpp>
#include <foldwise/ensemble/bagging_model.hpp>
#include <foldwise/selection/tuned.hpp>

// The codecs of models that hold other models.
namespace foldwise::detail::json {

template <class Search>
struct Saved<TunedModel<Search>> {
  using Winner = Saved<typename TunedModel<Search>::Model>;
  using type = typename Winner::type;
  static const type& of(const TunedModel<Search>& model) { return Winner::of(model.best_model()); }
};

/// A pipeline folds its steps into the coefficients of a linear model, but not into those of a tuned one, and the two
/// round differently. A tuned linear model is therefore saved as a pipeline of one step, which is not folded either.
template <class Step>
concept IsTunedLinear = !FittedLinear<Step> && FittedLinear<typename Saved<Step>::type>;

template <class Step>
using SavedStep = std::conditional_t<IsTunedLinear<Step>, PipelineModel<typename Saved<Step>::type>, Step>;

template <class Step>
Json write_step(const Step& step, TrainingLabels& labels) {
  if constexpr (IsTunedLinear<Step>) {
    return json::write_model(SavedStep<Step>(std::tuple(Saved<Step>::of(step))), labels);
  } else {
    return json::write_model(step, labels);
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

  static Json write(const PipelineModel<Steps...>& model, TrainingLabels& labels) {
    Json steps = Json::array();
    std::apply([&](const Steps&... each) { (steps.push_back(json::write_step(each, labels)), ...); }, model.steps());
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
    // The elements of a braced list are evaluated in order, as `columns` needs.
    return PipelineModel<Loaded<SavedStep<Steps>>...>(
        std::tuple<Loaded<SavedStep<Steps>>...>{read_step<Steps>(steps.element(Index{I}), columns)...});
  }
};

/// Reads an inner model, and checks that it takes the `given` number of columns, which comes from the key `source`.
template <class Model>
auto read_held(const Node& node, Index given, std::string_view source) {
  auto model = read_model<Model>(node);
  check_inputs(node, json::inputs_of(model), given, source);
  return model;
}

template <class Model>
struct Codec<SubsetModel<Model>> {
  static constexpr const char* kind = "subset";

  static Json write(const SubsetModel<Model>& model, TrainingLabels& labels) {
    return {{"model", json::write_model(model.model(), labels)},
            {"features", model.features()},
            {"inputs", model.inputs()}};
  }

  static auto read(const Node& node) {
    const Node features = node.member("features");
    return node.make<SubsetModel<Loaded<Model>>>(read_held<Model>(node.member("model"), features.size(), "features"),
                                                 features.integers(), node.member("inputs").integer());
  }
};

template <class Model>
struct Codec<SplitConformalModel<Model>> {
  static constexpr const char* kind = "split_conformal";

  static Json write(const SplitConformalModel<Model>& model, TrainingLabels& labels) {
    return {{"model", json::write_model(model.model(), labels)},
            {"residuals", array_of(model.residuals())},
            {"inputs", model.inputs()}};
  }

  static auto read(const Node& node) {
    const Index inputs = node.member("inputs").integer();
    return node.make<SplitConformalModel<Loaded<Model>>>(read_held<Model>(node.member("model"), inputs, "inputs"),
                                                         node.member("residuals").vector(), inputs);
  }
};

template <class Model>
struct Codec<CVPlusModel<Model>> {
  static constexpr const char* kind = "cv_plus";

  static Json write(const CVPlusModel<Model>& model, TrainingLabels& labels) {
    Json folds = Json::array();
    for (std::size_t k = 0; k < model.fold_models().size(); ++k) {
      folds.push_back({{"model", json::write_model(model.fold_models()[k], labels)},
                       {"residuals", array_of(model.residuals()[k])}});
    }
    return {
        {"model", json::write_model(model.model(), labels)}, {"folds", std::move(folds)}, {"inputs", model.inputs()}};
  }

  static auto read(const Node& node) {
    const Index inputs = node.member("inputs").integer();
    const auto model_of = [&](const Node& holder) {
      return read_held<Model>(holder.member("model"), inputs, "inputs");
    };
    const auto residuals_of = [](const Node& fold) { return fold.member("residuals").vector(); };
    const Node folds = node.member("folds");
    return node.make<CVPlusModel<Loaded<Model>>>(model_of(node), folds.list(model_of), folds.list(residuals_of),
                                                 inputs);
  }
};

/// The out-of-bag rows and predictions are left empty, as they grow with the data. Older readers need their keys.
inline Json write_out_of_bag(const OutOfBag& record) {
  Json object = {{"rows", Json::array()}, {"predictions", Json::array()}, {"error", record.error}};
  if (record.scored_rows > 0) object["scored_rows"] = record.scored_rows;
  return object;
}

inline OutOfBag read_out_of_bag(const Node& node) {
  return {node.member("rows").integers(), node.member("predictions").matrix(), node.member("error").number(),
          node.value().contains("scored_rows") ? node.member("scored_rows").integer() : 0};
}

template <class Model>
struct Codec<BaggingModel<Model>> {
  static constexpr const char* kind = "bagging";

  static Json write(const BaggingModel<Model>& model, TrainingLabels& labels) {
    Json members = Json::array();
    for (const auto& member : model.members()) {
      members.push_back({{"model", json::write_model(member.model, labels)},
                         {"features", member.features},
                         {"classes", array_of(member.classes)}});
    }
    return {{"members", std::move(members)},
            {"inputs", model.inputs()},
            {"classes", array_of(model.classes())},
            {"targets", model.targets()},
            {"out_of_bag", write_out_of_bag(model.out_of_bag())}};
  }

  static auto read(const Node& node) {
    using Result = BaggingModel<Loaded<Model>>;
    const Index targets = node.member("targets").integer(1);
    auto members = node.member("members").list([&](const Node& entry) {
      const Node features = entry.member("features");
      typename Result::Member member{read_held<Model>(entry.member("model"), features.size(), "features"),
                                     features.integers(), entry.member("classes").labels()};
      if constexpr (GivesProbabilities<Model>) {
        const Eigen::VectorXi own = json::labels_of(member.model);
        if (own.size() > 0 && array_of(own) != array_of(member.classes))
          entry.member("classes").fail(" differs from the classes of its model");
      } else if (const Count own = json::targets_of(member.model); !Result::classifies && own && *own != targets) {
        entry.member("model").fail(" predicts ", *own, " targets, but targets is ", targets);
      }
      return member;
    });
    return node.make<Result>(std::move(members), node.member("inputs").integer(), node.member("classes").labels(),
                             targets, read_out_of_bag(node.member("out_of_bag")));
  }
};

}  // namespace foldwise::detail::json
