#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace foldwise::detail {

/// The first character of a text, and the bytes that stand for it.
struct Character {
  char32_t code = 0xFFFD;
  std::string_view bytes = "\xEF\xBF\xBD";
};

/// Removes the first character from `text`, which is not empty. What is not UTF-8, and what XML forbids or advises
/// against (control characters other than tabs and line ends, U+FFFE and U+FFFF), becomes U+FFFD.
inline Character take_printable(std::string_view& text) {
  const auto byte = [&](std::size_t i) -> char32_t { return static_cast<unsigned char>(text[i]); };
  const char32_t lead = byte(0);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
  char32_t code = length == 1 ? lead : lead & (0xFFU >> length);
  std::size_t taken = 1;
  for (; taken < length && taken < text.size() && (byte(taken) & 0xC0U) == 0x80U; ++taken) {
    code = (code << 6U) | (byte(taken) & 0x3FU);
  }
  const std::string_view bytes = text.substr(0, taken);
  text.remove_prefix(taken);

  const std::size_t shortest = code >= 0x10000 ? 4 : code >= 0x800 ? 3 : code >= 0x80 ? 2 : 1;
  const bool is_utf8 = taken == length && length == shortest && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  const bool is_control = code < 0x20 ? code != '\t' && code != '\n' && code != '\r' : code >= 0x7F && code < 0xA0;
  return is_utf8 && !is_control && code != 0xFFFE && code != 0xFFFF ? Character{code, bytes} : Character{};
}

}  // namespace foldwise::detail
