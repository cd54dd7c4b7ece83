#pragma once

#include <foldwise/detail/files/file.hpp>
#include <foldwise/detail/files/write_file.hpp>
#include <foldwise/detail/json/codec.hpp>
#include <foldwise/detail/json/schema_codec.hpp>

// Writes and reads a whole file.
namespace foldwise::detail::json {

/// Lays a document out for reading, with each array of plain values on one line. Unlike `Json::dump`, it refuses what
/// would not be parsed back as it is.
class Printer {
 public:
  explicit Printer(std::string_view origin) : origin_(origin) {}

  [[nodiscard]] std::string text_of(const Json& root) && {
    print(root, {}, 0);
    append("\n", {});
    return std::move(text_);
  }

 private:
  static bool is_plain(const Json& value) {
    return value.is_number_float() ? is_finite(value.get<double>())
                                   : value.is_number() || value.is_boolean() || value.is_null();
  }

  void print(const Json& value, const std::string& place, Index depth) {
    if (value.is_structured() && depth == ModelFile::most_depth)
      reject_at(origin_, place, " is nested more than ", ModelFile::most_depth, " deep, which is the limit");
    if (value.is_object() && !value.empty()) {
      print_object(value, place, depth);
    } else if (value.is_array() && !std::all_of(value.begin(), value.end(), is_plain)) {
      for (std::size_t i = 0; i < value.size(); ++i) {
        start_line(i == 0 ? "[" : ",", depth + 1);
        print(value[i], place_of_element(place, i), depth + 1);
      }
      start_line("", depth);
      text_ += ']';
    } else {
      append(on_one_line(value, place), place);
    }
  }

  void print_object(const Json& object, const std::string& place, Index depth) {
    constexpr std::array<std::string_view, 4> leading = {"format", "version", "kind", "name"};
    const char* separator = "{";
    for (const bool leads : {true, false}) {
      for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        if ((std::find(leading.begin(), leading.end(), key) != leading.end()) != leads) continue;
        const std::string inner = place_of_member(place, key);
        start_line(std::exchange(separator, ","), depth + 1);
        text_ += on_one_line(key, inner) + ": ";
        print(value, inner, depth + 1);
      }
    }
    start_line("", depth);
    text_ += '}';
  }

  [[nodiscard]] std::string on_one_line(const Json& value, const std::string& place) const {
    if (value.is_number() && !is_plain(value))
      reject_at(origin_, place, " is ", value.get<double>(), ", which JSON cannot hold; every number must be finite");
    if (value.is_binary() || value.is_discarded())
      reject_at(origin_, place, " is a ", value.type_name(), " value, which JSON cannot hold");
    try {
      return value.dump();
    } catch (const Json::type_error&) {
      reject_at(origin_, place, " is not valid UTF-8: ", excerpt(value.get_ref<const std::string&>()));
    }
  }

  void start_line(const char* after, Index depth) { text_.append(after).append("\n").append(to_size(2 * depth), ' '); }

  void append(std::string_view more, const std::string& place) {
    if (std::ssize(text_) + std::ssize(more) > ModelFile::most_bytes)
      reject_at(origin_, place, " goes past the limit of ", ModelFile::most_bytes, " bytes for a file");
    text_ += more;
  }

  std::string_view origin_;
  std::string text_;
};

inline constexpr const char* format_name = "foldwise";

inline Context context_of(std::string_view caller, const std::filesystem::path& path) {
  check_path(caller, path.string());
  return {join({caller, ": ", path.string()})};
}

inline std::string read_text(std::string_view origin, const std::filesystem::path& path) {
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > to_size(ModelFile::most_bytes))
      reject(origin, "the file is longer than the limit of ", ModelFile::most_bytes, " bytes");
  };
  std::error_code has_no_size;
  if (const std::uintmax_t bytes = std::filesystem::file_size(path, has_no_size); !has_no_size) check_size(bytes);

  const OpenFile file(std::fopen(path.string().c_str(), "rb"));
  std::string text;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    constexpr std::size_t block = 1U << 16U;
    const std::size_t start = text.size();
    text.resize(start + block);
    text.resize(start + std::fread(&text[start], 1, block, file.get()));
    check_size(text.size());
    // The parser would take a null byte for the end.
    if (const std::size_t null = text.find('\0', start); null != std::string::npos)
      reject(origin, "byte ", null, " is null, so this is not JSON in UTF-8");
  }
  if (!file || std::ferror(file.get()) != 0) reject(origin, "the file cannot be read: ", last_error().message());
  return text;
}

inline Json read_document(Context& context, const std::filesystem::path& path) {
  Json document = parse(context.origin, read_text(context.origin, path));
  const Node file(document, context);
  if (!document.contains("format") || document["format"] != format_name)
    file.fail(" is not a saved model: it lacks \"format\": \"", format_name, "\"");
  if (const Index version = file.member("version").integer(1); version > ModelFile::version)
    file.fail(" has version ", version, ", but this foldwise reads up to ", ModelFile::version, "; use a newer one");
  return document;
}

template <class Model>
auto read_file_model(const Node& file) {
  auto model = read_model<Model>(file.member("model"));
  check_schema(file, json::inputs_of(model), json::labels_of(model));
  return model;
}

/// Training labels are kept if the file then takes at most `room` bytes.
template <class Model>
void save_model(const std::filesystem::path& path, const Model& model, const Schema* schema,
                Index room = ModelFile::most_bytes) {
  Context context = context_of("save", path);
  Json document = {{"format", format_name}, {"version", ModelFile::version}};
  // The first draft has no labels, so that those that do not fit never take memory.
  TrainingLabels labels{.are_omitted = true};
  document["model"] = json::write_model(model, labels);
  if (schema != nullptr) document["schema"] = write_schema(*schema);
  std::string text = Printer(context.origin).text_of(document);
  if (labels.omitted_bytes > 0 && std::ssize(text) + labels.omitted_bytes <= room) {
    labels.are_omitted = false;
    document["model"] = json::write_model(model, labels);
    text = Printer(context.origin).text_of(document);
  }
  read_file_model<Model>(Node(document, context));  // What would not load must not replace a file that does.
  write_file("save", path, text);
}

}  // namespace foldwise::detail::json
