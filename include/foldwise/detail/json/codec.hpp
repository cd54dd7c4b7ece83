#pragma once

#include <foldwise/detail/json/node.hpp>
#include <foldwise/selection/any_model.hpp>

// From a model's type to its part of a file.
namespace foldwise::detail::json {

/// Specialised for each of foldwise's fitted types, with its `kind` in the file, `write(model)` and `read(node)`.
/// A derived type has none, so it is never saved as its base.
template <class Model>
struct Codec {};

template <class Model>
concept HasCodec = requires { Codec<Model>::kind; };

template <class Model>
concept HasHooks = requires(Json& value, const Model& model) {
  nlohmann::adl_serializer<Model>::to_json(value, model);
  value.template get<Model>();
};

/// A type that is saved as another, `Saved<Model>::of(model)`, specialises this.
template <class Model>
struct Saved {
  using type = Model;
  static const Model& of(const Model& model) { return model; }  // NOLINT(bugprone-return-const-ref-from-parameter)
};

template <class Model>
constexpr bool check_savable() {
  constexpr bool is_any = std::same_as<Model, AnyModel>;
  static_assert(!is_any, "foldwise: an AnyModel hides its type; save *model.as<Model>(), and load that type");
  constexpr bool is_known = HasCodec<Model> || HasHooks<Model>;
  static_assert(is_any || is_known,
                "foldwise: save and load need a fitted model, or a type with nlohmann's to_json and from_json");
  return is_known;
}

inline constexpr const char* custom_kind = "custom";

inline void check_kind(const Node& node, std::string_view wanted) {
  const std::string kind = node.member("kind").text();
  if (kind != wanted) node.fail(" is of kind ", json::quoted(kind), ", but the type asked for is \"", wanted, "\"");
}

template <class Given>
Json write_model(const Given& given) {
  using Model = typename Saved<Given>::type;
  const Model& model = Saved<Given>::of(given);
  Json object;
  if constexpr (HasCodec<Model>) {
    object = Codec<Model>::write(model);
    object["kind"] = Codec<Model>::kind;
  } else if constexpr (check_savable<Model>()) {
    nlohmann::adl_serializer<Model>::to_json(object["value"], model);
    object["kind"] = custom_kind;
  }
  return object;
}

template <class Model>
Model read_custom(const Node& node) {
  check_kind(node, custom_kind);
  const Node value = node.member("value");
  if constexpr (check_savable<Model>()) {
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

/// Reads what `write_model` made of a `Given`.
template <class Given>
auto read_model(const Node& node) {
  using Model = typename Saved<Given>::type;
  if constexpr (HasCodec<Model>) {
    check_kind(node, Codec<Model>::kind);
    return Codec<Model>::read(node);
  } else {
    return read_custom<Model>(node);
  }
}

template <class Given>
using Loaded = decltype(json::read_model<Given>(std::declval<const Node&>()));

}  // namespace foldwise::detail::json
