#pragma once

#include <foldwise/detail/files/utf8.hpp>

namespace foldwise::detail {

/// The first character of a text, and the bytes that stand for it.
struct Character {
  char32_t code = 0xFFFD;
  std::string_view bytes = "\xEF\xBF\xBD";
};

/// Removes the first character from `text`, which is not empty. What is not UTF-8, and what XML forbids or advises
/// against (control characters other than tabs and line ends, U+FFFE and U+FFFF), becomes U+FFFD.
inline Character take_printable(std::string_view& text) {
  const auto [code, length, is_utf8] = decode_utf8(text);
  const std::string_view bytes = text.substr(0, length);
  text.remove_prefix(length);
  const bool is_control = code < 0x20 ? code != '\t' && code != '\n' && code != '\r' : code >= 0x7F && code < 0xA0;
  return is_utf8 && !is_control && code != 0xFFFE && code != 0xFFFF ? Character{code, bytes} : Character{};
}

}  // namespace foldwise::detail
