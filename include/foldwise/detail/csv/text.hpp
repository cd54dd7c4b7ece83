#pragma once

#include <cstring>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/files/utf8.hpp>
#include <string>

namespace foldwise::detail::csv {

inline constexpr std::size_t nowhere = std::string_view::npos;
inline constexpr std::string_view no_break_space = "\xC2\xA0";

constexpr unsigned byte_of(char c) { return static_cast<unsigned char>(c); }

/// Text is searched eight bytes at a time.
inline std::uint64_t word_at(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

constexpr std::uint64_t repeated(unsigned byte) { return std::uint64_t{0x0101010101010101} * byte; }

/// Zero unless a byte of the word is `c`. The lowest bit set is then in the lowest such byte.
constexpr std::uint64_t find_byte(std::uint64_t word, char c) {
  const std::uint64_t difference = word ^ repeated(byte_of(c));
  return (difference - repeated(1)) & ~difference & repeated(0x80);
}

/// The position of the first NUL or ill-formed UTF-8 sequence, or `nowhere`.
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
  return nowhere;
}

/// Counts LF, CR LF and CR once each.
inline Index count_line_ends(std::string_view text) {
  Index count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
  return count;
}

/// Without the spaces, tabs and no-break spaces at its ends.
inline std::string_view trim(std::string_view text) {
  for (std::size_t before = nowhere; text.size() != before;) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(2);
    if (text.ends_with(no_break_space)) text.remove_suffix(2);
  }
  return text;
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

/// Equal for texts that differ only in letter case, a final period, full-width letters, or whether the accents of
/// Latin-1 are characters of their own.
inline std::string spelling_key(std::string_view text) {
  // For U+00E0 to U+00FF: the letter, and the accent's distance from U+0300 as a character from '0' on.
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

/// For a message: in quotes, on one line, and cut short.
FOLDWISE_OUT_OF_LINE inline std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && is_continuation(text[length])) --length;
  std::string shown = "\"";
  for (const char c : text.substr(0, length)) shown += byte_of(c) < 0x20 || c == 0x7F ? ' ' : c;
  return shown + (length < text.size() ? "...\"" : "\"");
}

/// The first few of some texts, for a message.
inline std::string excerpts(const std::vector<std::string>& texts) {
  constexpr std::size_t most = 12;
  std::string shown;
  for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) shown.append(i > 0 ? ", " : "") += excerpt(texts[i]);
  return texts.size() > most ? shown + ", ..." : shown;
}

}  // namespace foldwise::detail::csv
