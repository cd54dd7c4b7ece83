#pragma once

#include <foldwise/core/types.hpp>
#include <string>
#include <string_view>

namespace foldwise::detail {

constexpr unsigned byte_of(char c) { return static_cast<unsigned char>(c); }
constexpr bool is_continuation(char c) { return (byte_of(c) & 0xC0U) == 0x80U; }

/// A lead byte with the continuation bytes that it asks for, or as many of them as there are.
struct Utf8Sequence {
  char32_t code = 0;
  std::size_t length = 1;
  /// A valid sequence is complete, in its shortest form, not a surrogate and at most U+10FFFF.
  bool is_valid = false;
};

/// Decodes the first character of `text`, which is not empty.
inline Utf8Sequence decode_utf8(std::string_view text) {
  const char32_t lead = byte_of(text[0]);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
  char32_t code = length == 1 ? lead : lead & (0xFFU >> length);
  std::size_t taken = 1;
  for (; taken < length && taken < text.size() && is_continuation(text[taken]); ++taken)
    code = (code << 6U) | (byte_of(text[taken]) & 0x3FU);
  const std::size_t shortest = code >= 0x10000 ? 4 : code >= 0x800 ? 3 : code >= 0x80 ? 2 : 1;
  return {code, taken, taken == length && length == shortest && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF)};
}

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

/// Counts LF, CR LF and CR once each.
inline Index count_line_ends(std::string_view text) {
  Index count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
  return count;
}

/// Quotes text from a file for an error message. The result is short, on one line and safe to print.
FOLDWISE_OUT_OF_LINE inline std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && is_continuation(text[length])) --length;
  std::string shown = "\"";
  for (std::string_view rest = text.substr(0, length); !rest.empty();) {
    const bool is_control = byte_of(rest[0]) < 0x20 || rest[0] == 0x7F;
    const Character character = take_printable(rest);
    shown += is_control ? " " : character.bytes;
  }
  return shown + (length < text.size() ? "...\"" : "\"");
}

}  // namespace foldwise::detail
