#pragma once

#include <foldwise/detail/json/codec.hpp>
#include <foldwise/detail/json/shape.hpp>
#include <foldwise/diagnostics/conformal_models.hpp>
#include <foldwise/diagnostics/subset_model.hpp>
#include <foldwise/ensemble/bagging_model.hpp>

// Models that hold other models.
namespace foldwise::detail::json {

/// Reads a model that gets `given` columns, as the key `giver` of its holder says.
template <class Model>
auto read_held(const Node& node, Index given, std::string_view giver) {
  auto model = read_model<Model>(node);
  check_inputs(node, json::inputs_of(model), given, giver);
  return model;
}

template <class Model>
struct Codec<SubsetModel<Model>> {
  static constexpr const char* kind = "subset";

  static Json write(const SubsetModel<Model>& model) {
    return {{"model", json::write_model(model.model())}, {"features", model.features()}, {"inputs", model.inputs()}};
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

  static Json write(const SplitConformalModel<Model>& model) {
    return {{"model", json::write_model(model.model())},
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

  static Json write(const CVPlusModel<Model>& model) {
    Json folds = Json::array();
    for (std::size_t k = 0; k < model.fold_models().size(); ++k) {
      folds.push_back(
          {{"model", json::write_model(model.fold_models()[k])}, {"residuals", array_of(model.residuals()[k])}});
    }
    return {{"model", json::write_model(model.model())}, {"folds", std::move(folds)}, {"inputs", model.inputs()}};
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

/// The rows and their predictions would grow with the training data. Their keys stay, since older readers need them.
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

  static Json write(const BaggingModel<Model>& model) {
    Json members = Json::array();
    for (const auto& member : model.members()) {
      members.push_back({{"model", json::write_model(member.model)},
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
