#pragma once

#include <array>
#include <foldwise/detail/base/numbers.hpp>
#include <foldwise/detail/json/parse.hpp>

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
    return value.is_number_float() ? is_finite(value.get<double>()) : value.is_number() || value.is_boolean();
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
      reject_at(origin_, place, " is not valid UTF-8: ", json::quoted(value.get_ref<const std::string&>()));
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

}  // namespace foldwise::detail::json
