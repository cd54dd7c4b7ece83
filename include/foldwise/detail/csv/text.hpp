#pragma once

#include <cstring>
#include <foldwise/detail/files/utf8.hpp>
#include <span>

namespace foldwise::detail::csv {

inline constexpr std::size_t npos = std::string_view::npos;
inline constexpr std::string_view no_break_space = "\xC2\xA0";

/// Text is searched eight bytes at a time.
inline std::uint64_t word_at(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

constexpr std::uint64_t repeated(unsigned byte) { return std::uint64_t{0x0101010101010101} * byte; }

/// Returns zero if no byte of the word is `c`. Otherwise the lowest set bit of the result is in the first such byte.
constexpr std::uint64_t find_byte(std::uint64_t word, char c) {
  const std::uint64_t difference = word ^ repeated(byte_of(c));
  return (difference - repeated(1)) & ~difference & repeated(0x80);
}

/// The position of the first NUL or ill-formed UTF-8 sequence, or `npos`.
inline std::size_t find_bad_byte(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    for (; i + 8 < text.size(); i += 8) {
      const std::uint64_t word = word_at(text.data() + i);
      if (((word | (word - repeated(1))) & repeated(0x80)) != 0) break;
    }
    const Utf8Sequence sequence = decode_utf8(text.substr(i));
    if (!sequence.is_valid || sequence.code == 0) return i;
    i += sequence.length;
  }
  return npos;
}

/// Removes the spaces, tabs and no-break spaces at both ends.
inline std::string_view trim(std::string_view text) {
  for (std::size_t before = npos; text.size() != before;) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(2);
    if (text.ends_with(no_break_space)) text.remove_suffix(2);
  }
  return text;
}

/// Removes from the start of `text` a word and the blanks after it, and returns the word.
inline std::string_view take_word(std::string_view& text) {
  const auto is_blank = [&](std::size_t i) { return text[i] == ' ' || text[i] == '\t'; };
  std::size_t i = 0;
  while (i < text.size() && !is_blank(i)) ++i;
  const std::string_view word = text.substr(0, i);
  while (i < text.size() && is_blank(i)) ++i;
  text.remove_prefix(i);
  return word;
}

/// Lowers the letters of ASCII, Latin-1, and unaccented Greek and Cyrillic, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (lower[i] >= 'A' && lower[i] <= 'Z') lower[i] = static_cast<char>(lower[i] - 'A' + 'a');
    if ((byte_of(lower[i]) & 0xE0U) != 0xC0U || i + 1 == lower.size()) continue;
    const unsigned code = (byte_of(lower[i]) & 0x1FU) << 6U | (byte_of(lower[i + 1]) & 0x3FU);
    if ((code >= 0xC0 && code <= 0xDE && code != 0xD7) || (code >= 0x391 && code <= 0x3A9) ||
        (code >= 0x410 && code <= 0x42F)) {
      lower[i] = static_cast<char>(0xC0U | (code + 32) >> 6U);
      lower[i + 1] = static_cast<char>(0x80U | ((code + 32) & 0x3FU));
    }
  }
  return lower;
}

/// Two texts have the same key if they differ only in letter case, a final period, full-width letters, or whether the
/// accents of Latin-1 are separate combining characters.
inline std::string spelling_key(std::string_view text) {
  // These tables decompose U+00E0 to U+00FF into a letter and the combining accent U+0300 + (`accents[k]` - '0').
  constexpr std::string_view letters = "aaaaaa ceeeeiiii nooooo  uuuuy y";
  constexpr std::string_view accents = "01238: W01280128 301238  01281 8";
  const std::string lower = lower_case(text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0)));
  std::string key;
  for (std::size_t i = 0; i < lower.size(); ++i) {
    const auto low_bits = [&](std::size_t k) { return byte_of(lower[i + k]) & 0x3FU; };
    if (lower[i] == '\xC3' && low_bits(1) >= 32 && letters[low_bits(1) - 32] != ' ') {
      key += {letters[low_bits(1) - 32], '\xCC', static_cast<char>(accents[low_bits(1) - 32] - '0' + 0x80)};
      ++i;
    } else if (lower[i] == '\xEF' && (low_bits(1) == 0x3C || (low_bits(1) == 0x3D && low_bits(2) < 0x1F))) {
      key += static_cast<char>(' ' + 64 * (low_bits(1) - 0x3C) + low_bits(2));
      i += 2;
    } else {
      key += lower[i];
    }
  }
  return lower_case(key);
}

/// Quotes the first few texts for an error message.
inline std::string excerpts(std::span<const std::string> texts) {
  constexpr std::size_t most = 12;
  std::string shown;
  for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) shown.append(i > 0 ? ", " : "") += excerpt(texts[i]);
  return texts.size() > most ? shown + ", ..." : shown;
}

}  // namespace foldwise::detail::csv
