#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <foldwise/core/errors.hpp>
#include <foldwise/detail/base/compiler.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <string>
#include <string_view>

namespace foldwise::detail {

/// A number as text, whatever the locale.
FOLDWISE_OUT_OF_LINE inline std::string to_text(double value, int digits = 6) {
  if (is_nan(value)) return "nan";
  std::array<char, 32> buffer{};
  const auto result =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, digits);
  return {buffer.data(), result.ptr};
}

/// Short text that reads back as the same number.
inline std::string to_exact_text(double value) {
  if (value == std::floor(value) && std::abs(value) < 1e15) return to_text(value, 15);  // 100000, not 1e+05
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

/// One piece of a message: borrowed text, or a number.
class Phrase {
 public:
  Phrase(const char* words) : words_(words) {}
  Phrase(std::string_view words) : words_(words) {}
  Phrase(const std::string& words) : words_(words) {}
  Phrase(double value) : number_(value), digits_(6) {}
  template <std::integral Integer>
  Phrase(Integer value) : number_(static_cast<double>(value)), digits_(17) {}

  [[nodiscard]] std::string text() const { return digits_ > 0 ? to_text(number_, digits_) : std::string(words_); }

 private:
  std::string_view words_;
  double number_ = 0;
  int digits_ = 0;
};

FOLDWISE_OUT_OF_LINE inline std::string join(std::initializer_list<Phrase> phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) text += phrase.text();
  return text;
}

[[noreturn]] FOLDWISE_OUT_OF_LINE inline void throw_invalid(std::initializer_list<Phrase> phrases) {
  throw InvalidArgument(join(phrases));
}

/// Throws `InvalidArgument` on behalf of the public function `caller`.
template <class... Pieces>
[[noreturn]] void reject(std::string_view caller, const Pieces&... pieces) {
  throw_invalid({caller, ": ", pieces...});
}

using TextRow = std::vector<std::string>;

/// Sets rows of cells in columns. The first `left_aligned` columns are flush left and the others flush right; a row
/// with more cells than the first row runs on with the rest as remarks.
inline std::string format_table(const std::vector<TextRow>& rows, std::size_t left_aligned = 0) {
  const auto characters = [](const std::string& utf8) {
    return to_size(std::count_if(utf8.begin(), utf8.end(),
                                 [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
  };
  std::vector<std::size_t> widths(rows.front().size(), 0);
  for (const TextRow& row : rows) {
    for (std::size_t j = 0; j < std::min(widths.size(), row.size()); ++j)
      widths[j] = std::max(widths[j], characters(row[j]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(j < widths.size() ? widths[j] - characters(row[j]) : 0, ' ');
      text += j > 0 ? "  " : "";
      text += j < left_aligned ? row[j] + padding : padding + row[j];
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace foldwise::detail
