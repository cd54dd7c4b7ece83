#pragma once

#include <string_view>

namespace foldwise::detail {

constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

/// A lead byte with the continuation bytes that it asks for, or as many of them as there are.
struct Utf8Sequence {
  char32_t code = 0;
  std::size_t length = 1;
  /// Whole, in its shortest form, no surrogate and at most U+10FFFF.
  bool is_valid = false;
};

/// The sequence at the start of `text`, which is not empty.
inline Utf8Sequence decode_utf8(std::string_view text) {
  const auto byte = [&](std::size_t i) -> char32_t { return static_cast<unsigned char>(text[i]); };
  const char32_t lead = byte(0);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
  char32_t code = length == 1 ? lead : lead & (0xFFU >> length);
  std::size_t taken = 1;
  for (; taken < length && taken < text.size() && is_continuation(text[taken]); ++taken) {
    code = (code << 6U) | (byte(taken) & 0x3FU);
  }
  const std::size_t shortest = code >= 0x10000 ? 4 : code >= 0x800 ? 3 : code >= 0x80 ? 2 : 1;
  return {code, taken, taken == length && length == shortest && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF)};
}

}  // namespace foldwise::detail
