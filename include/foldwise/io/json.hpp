#pragma once

// Saving and loading fitted models. This header needs nlohmann/json 3.11, so foldwise.hpp leaves it out.

#include <foldwise/detail/base/enter_library.hpp>
#ifdef FOLDWISE_CAN_COMPILE

#include <foldwise/detail/json/any_model_reader.hpp>
#include <foldwise/detail/json/document.hpp>
#include <foldwise/detail/json/linear_codecs.hpp>
#include <foldwise/detail/json/step_codecs.hpp>
#include <foldwise/detail/json/wrapper_codecs.hpp>

namespace foldwise {

/// Writes a fitted model or step: one of foldwise's, or a type with nlohmann's `to_json` and `from_json`. A failure
/// leaves the old file whole; it throws `InvalidArgument` for a bad model, and `std::system_error` if writing fails.
/// A bagging's out-of-bag rows and predictions are left out, as are k-means' training labels if the file has no room.
template <std::move_constructible Model>
void save(const std::filesystem::path& path, const Model& model) {
  detail::json::save_model(path, model, nullptr);
}

/// Also writes the schema, which must agree with the model's inputs and classes.
template <std::move_constructible Model>
void save(const std::filesystem::path& path, const Model& model, const Schema& schema) {
  detail::json::save_model(path, model, &schema);
}

/// Reads a saved `Model`, which predicts the same bits as before. A `TunedModel` comes back as its winner. With
/// `AnyModel` it reads any model of one target that holds no type of the user's. Throws
/// `InvalidArgument` if the file cannot be read, is damaged or holds another kind of model.
template <std::move_constructible Model>
[[nodiscard]] auto load(const std::filesystem::path& path) {
  using namespace detail::json;
  Context context = context_of("load", path);
  const Json document = read_document(context, path);
  return read_file_model<std::remove_cvref_t<Model>>(Node(document, context));
}

/// Reads the schema that was saved with a model of any kind. Throws if there is none.
[[nodiscard]] inline Schema load_schema(const std::filesystem::path& path) {
  using namespace detail::json;
  Context context = context_of("load_schema", path);
  const Json document = read_document(context, path);
  const Node file(document, context);
  if (!document.contains("schema")) file.fail(" has no schema; write it with save(path, model, schema)");
  return read_schema(file.member("schema"));
}

}  // namespace foldwise

/// Lets a user's `to_json` and `from_json` treat foldwise's models as any other value.
template <foldwise::detail::json::HasCodec Model>
struct nlohmann::adl_serializer<Model, void> {
  static void to_json(nlohmann::json& value, const Model& model) {
    foldwise::detail::json::TrainingLabels labels;
    value = foldwise::detail::json::write_model(model, labels);
  }

  static Model from_json(const nlohmann::json& value) {
    foldwise::detail::json::Context context{"from_json"};
    return foldwise::detail::json::read_model<Model>({value, context, "model"});
  }

  static void from_json(const nlohmann::json& value, Model& model) { model = from_json(value); }
};

#endif
#include <foldwise/detail/base/leave_library.hpp>
