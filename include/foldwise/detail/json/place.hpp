#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/csv/text.hpp>
#include <foldwise/detail/files/printable.hpp>

// Places in a document, such as model.steps[1].mean, for messages. The whole document is the empty place.
namespace foldwise::detail::json {

/// Text from a file, in quotes, short and safe to print.
inline std::string quoted(std::string_view text) {
  const std::string cut = csv::excerpt(text);
  std::string shown;
  for (std::string_view rest = cut; !rest.empty();) shown += take_printable(rest).bytes;
  return shown;
}

inline std::string place_of_member(const std::string& object, std::string_view key) {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_'; };
  const bool is_word = !key.empty() && key.size() <= 60 && std::all_of(key.begin(), key.end(), is_plain);
  return is_word ? join({object, object.empty() ? "" : ".", key}) : join({object, "[", json::quoted(key), "]"});
}

inline std::string place_of_element(const std::string& array, std::size_t i) { return join({array, "[", i, "]"}); }

/// `origin` names the function and the file.
template <class... Pieces>
[[noreturn]] void reject_at(std::string_view origin, const std::string& place, const Pieces&... pieces) {
  reject(origin, place.empty() ? "the file" : place.c_str(), pieces...);
}

}  // namespace foldwise::detail::json
