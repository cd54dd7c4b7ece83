#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/files/utf8.hpp>
#include <foldwise/io/model_file.hpp>
#include <nlohmann/json.hpp>

namespace foldwise::detail::json {

/// A place, such as model.steps[1].mean, locates a value for messages. The whole document has the empty place.
inline std::string place_of_member(const std::string& object, std::string_view key) {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_'; };
  const bool is_word = !key.empty() && key.size() <= 60 && std::all_of(key.begin(), key.end(), is_plain);
  return is_word ? join({object, object.empty() ? "" : ".", key}) : join({object, "[", excerpt(key), "]"});
}

inline std::string place_of_element(const std::string& array, std::size_t i) { return join({array, "[", i, "]"}); }

/// `origin` names the function and the file.
template <class... Pieces>
[[noreturn]] void reject_at(std::string_view origin, const std::string& place, const Pieces&... pieces) {
  reject(origin, place.empty() ? "the file" : place.c_str(), pieces...);
}

using Json = nlohmann::json;

/// Builds a document from the parser's events. Unlike `Json::parse`, it bounds the depth, refuses a repeated key and
/// knows the place of an error.
class Builder {
 public:
  /// The builder borrows its arguments.
  Builder(std::string_view origin, std::string_view text, Json& root) : origin_(origin), text_(text), root_(&root) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (open_.back().value->contains(name)) reject_at(origin_, place(), " has the key ", excerpt(name), " twice");
    open_.back().key = std::move(name);
    return true;
  }

  /// `position` counts from 1.
  [[noreturn]] bool parse_error(std::size_t position, const std::string& token, const Json::exception& error) const {
    const Index line = 1 + count_line_ends(text_.substr(0, position - 1));
    const std::string where = join({"line ", line, open_.size() > 1 ? ", in " : "", place()});
    if (position > text_.size()) reject(origin_, "the file is truncated; it ends on ", where);
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) reject(origin_, where, ": ", excerpt(token), " is too large for a double");
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));  // The rest may be long, and hold any bytes.
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    reject(origin_, where, ": this is not JSON (", cause, ")");
  }

 private:
  struct Container {
    Json* value;
    std::string key;  ///< In an object, this is the key that was read last.
  };

  Json& next_slot() {
    if (open_.empty()) return *root_;
    Container& last = open_.back();
    return last.value->is_array() ? last.value->emplace_back() : (*last.value)[last.key];
  }

  bool add(Json value) {
    next_slot() = std::move(value);
    return true;
  }

  bool open(Json empty) {
    if (std::ssize(open_) == ModelFile::most_depth)
      reject_at(origin_, place(), " is nested more than ", ModelFile::most_depth, " deep, which is the limit");
    open_.push_back({&(next_slot() = std::move(empty)), {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  /// The place of the innermost open container.
  [[nodiscard]] std::string place() const {
    std::string result;
    for (std::size_t k = 0; k + 1 < open_.size(); ++k) {
      const auto& [value, key] = open_[k];
      result = value->is_array() ? place_of_element(result, value->size() - 1) : place_of_member(result, key);
    }
    return result;
  }

  std::string_view origin_;
  std::string_view text_;
  Json* root_;
  std::vector<Container> open_;
};

inline Json parse(std::string_view origin, std::string_view text) {
  if (text.empty()) reject(origin, "the file is empty");
  Json root;
  Builder builder(origin, text, root);
  Json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return root;
}

}  // namespace foldwise::detail::json
