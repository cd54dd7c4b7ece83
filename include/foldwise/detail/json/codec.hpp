#pragma once

#include <foldwise/detail/json/node.hpp>
#include <foldwise/selection/any_model.hpp>

// From a model's type to its part of a file.
namespace foldwise::detail::json {

/// Decides whether the labels of k-means' training rows are written. No prediction needs them, so `save` leaves them
/// out of a file that has no room for all of them.
struct TrainingLabels {
  bool are_omitted = false;
  Index omitted_bytes = 0;  ///< The size that the omitted labels would have added to the file.

  [[nodiscard]] Json write(const Eigen::VectorXi& labels) {
    if (!are_omitted || labels.size() == 0) return array_of(labels);
    omitted_bytes += labels.size() - 1;  // These are the commas.
    for (const int label : labels) omitted_bytes += std::ssize(std::to_string(label));
    return Json::array();
  }

  /// A user's `to_json` cannot pass this object on to the models that it writes, so their labels are removed
  /// afterwards.
  void omit_from(Json& value, Index depth = 0) {
    if (!are_omitted || !value.is_structured() || depth == ModelFile::most_depth) return;
    if (value.contains("kind") && value["kind"] == "k_means" && value.contains("labels") && value["labels"].is_array())
      omitted_bytes += std::ssize(std::exchange(value["labels"], Json::array()).dump()) - 2;
    for (Json& inner : value) omit_from(inner, depth + 1);
  }
};

/// Each of foldwise's fitted types specialises this with its `kind` in the file, `read(node)` and `write(model)`, which
/// also takes the `TrainingLabels` if the model may hold any. A derived type has none, so it is never saved as its
/// base.
template <class Model>
struct Codec {};

template <class Model>
concept HasCodec = requires { Codec<Model>::kind; };

/// A type that is saved as another, `Saved<Model>::of(model)`, specialises this.
template <class Model>
struct Saved {
  using type = Model;
  static const Model& of(const Model& model) { return model; }  // NOLINT(bugprone-return-const-ref-from-parameter)
};

/// Whether a type without a codec has nlohmann's hooks. If not, the compile error names the cause.
template <class Model>
constexpr bool check_hooks() {
  using Hooks = nlohmann::adl_serializer<Model>;
  constexpr bool writes = requires(Json& value, const Model& model) { Hooks::to_json(value, model); };
  constexpr bool reads = requires(const Json& value) { value.template get<Model>(); };
  if constexpr (std::same_as<Model, AnyModel>) {
    static_assert(writes, "foldwise: an AnyModel hides its type; save *model.as<Model>()");
  } else if constexpr (!writes && (requires(const Model& e, MatrixXd X, VectorXd y) { e.fit(X, y); } || requires(const Model& e, MatrixXd X) { e.fit(X); })) {
    static_assert(writes, "foldwise: this estimator is not fitted; save and load the model that its fit() returns");
  } else if constexpr (!writes) {
    static_assert(writes, "foldwise: your model or pipeline step has no to_json(nlohmann::json&, const T&)");
  } else if constexpr (requires(const Json& value, Model& model) { Hooks::from_json(value, model); }) {
    static_assert(reads,
                  "foldwise: from_json cannot construct your type; give it a default constructor, or specialise "
                  "nlohmann::adl_serializer with a from_json that returns it");
  } else {
    static_assert(reads, "foldwise: your model or pipeline step has no from_json(const nlohmann::json&, T&)");
  }
  return writes && reads;
}

inline constexpr const char* custom_kind = "custom";

inline void check_kind(const Node& node, std::string_view wanted) {
  const std::string kind = node.member("kind").text();
  if (kind != wanted) node.fail(" is of kind ", excerpt(kind), ", but the type asked for is \"", wanted, "\"");
}

template <class Given>
Json write_model(const Given& given, TrainingLabels& labels) {
  using Model = typename Saved<Given>::type;
  const Model& model = Saved<Given>::of(given);
  Json object;
  if constexpr (HasCodec<Model>) {
    if constexpr (requires { Codec<Model>::write(model, labels); }) {
      object = Codec<Model>::write(model, labels);
    } else {
      object = Codec<Model>::write(model);
    }
    object["kind"] = Codec<Model>::kind;
  } else if constexpr (check_hooks<Model>()) {
    nlohmann::adl_serializer<Model>::to_json(object["value"], model);
    labels.omit_from(object["value"]);
    object["kind"] = custom_kind;
  }
  return object;
}

template <class Model>
Model read_custom(const Node& node) {
  check_kind(node, custom_kind);
  const Node value = node.member("value");
  if constexpr (check_hooks<Model>()) {
    try {
      return value.value().template get<Model>();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      value.fail(" was refused by from_json: ", error.what());
    }
  } else {
    value.fail();
  }
}

template <class Model>
struct AnyModelReader;

template <class Model>
inline constexpr bool is_any_member = false;

/// Reads what `write_model` made of a `Given`.
template <class Given>
auto read_model(const Node& node) {
  using Model = typename Saved<Given>::type;
  if constexpr (HasCodec<Model>) {
    check_kind(node, Codec<Model>::kind);
    return Codec<Model>::read(node);
  } else if constexpr (std::same_as<Model, AnyModel>) {
    return AnyModelReader<Model>::read(node);
  } else if constexpr (is_any_member<Model>) {
    return Model{AnyModelReader<decltype(Model::model)>::read(node)};
  } else {
    return read_custom<Model>(node);
  }
}

template <class Given>
using Loaded = decltype(json::read_model<Given>(std::declval<const Node&>()));

}  // namespace foldwise::detail::json
