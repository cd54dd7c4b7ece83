// Small tools for reading and writing text.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace tune_csv {

using Strings = std::vector<std::string>;

template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::ostringstream stream;
  (stream << ... << pieces);
  return stream.str();
}

template <class... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
  throw std::runtime_error(concat(pieces...));
}

/// Such as "1 row" or "2 rows".
inline std::string counted(std::ptrdiff_t count, const char* noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

inline std::string to_text(double value, int digits) {
  std::array<char, 32> buffer{};
  char* const start = buffer.data();
  return {start, std::to_chars(start, start + buffer.size(), value, std::chars_format::general, digits).ptr};
}

inline std::optional<double> to_number(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Of ASCII letters.
inline std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

inline Strings split_at_commas(const std::string& list) {
  Strings items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

inline bool contains(const Strings& list, const std::string& item) {
  return std::ranges::find(list, item) != list.end();
}

/// Names come from the file, and may hold line breaks or a terminal's control codes.
inline std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

inline constexpr std::size_t terminal_width = 80;

inline std::size_t width_of(const std::string& utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0U) != 0x80; }));
}

/// Breaks between words where the terminal would break inside one.
template <class... Pieces>
void print_line(std::ostream& out, const Pieces&... pieces) {
  std::istringstream words(on_one_line(concat(pieces...)));
  std::string line;
  std::getline(words, line, ' ');
  for (std::string word; std::getline(words, word, ' '); line += ' ' + word) {
    if (width_of(line) + 1 + width_of(word) <= terminal_width) continue;
    out << line << '\n';
    line = " ";
  }
  out << line << '\n';
}

/// Aligns the first column to the left and the others to the right. Columns that do not fit the terminal follow in
/// further tables, each with the first column again.
inline void print_table(std::ostream& out, const std::vector<Strings>& rows) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], 2 + width_of(row[j]));
  }
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    std::size_t width = widths[0] + widths[end++];
    while (end < widths.size() && (width += widths[end]) <= terminal_width) ++end;
    if (first > 1) out << '\n';
    for (const Strings& row : rows) {
      std::string line = "  " + row[0] + std::string(widths[0] - 2 - width_of(row[0]), ' ');
      for (std::size_t j = first; j < std::min(end, row.size()); ++j)
        line += std::string(widths[j] - width_of(row[j]), ' ') + row[j];
      out << on_one_line(line) << '\n';
    }
  }
}

}  // namespace tune_csv
