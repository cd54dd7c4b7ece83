#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <foldwise/detail/files/printable.hpp>

namespace foldwise {

/// Builds comma-separated text as in RFC 4180, but with plain line feeds.
class CsvWriter {
 public:
  /// The fewest digits that read back as the same double. NaN is an empty cell.
  void number(double value) { cell(detail::is_nan(value) ? "" : detail::to_exact_text(value)); }

  /// Text that a spreadsheet would run as a formula gets an apostrophe in front. So does each part of it that follows a
  /// semicolon, a tab or a line end: a spreadsheet that does not split at commas misses our quotes, and may start a
  /// cell there.
  void text(std::string_view words) {
    const bool needs_guard = starts_formula(words, " \"\t\r\n") && !is_negative_number(words);
    const bool needs_quotes =
        needs_guard || words.find_first_of(",;\"\t\r\n") != none || words.starts_with(' ') || words.ends_with(' ');
    std::string quoted = detail::join({needs_quotes ? "\"" : "", needs_guard ? "'" : ""});
    while (!words.empty()) {
      const detail::Character character = detail::take_printable(words);
      quoted += character.code == '"' ? "\"\"" : character.bytes;
      const bool may_end_cell = std::u32string_view(U";\t\r\n").find(character.code) != none;
      if (may_end_cell && starts_formula(words, " \"")) quoted += '\'';
    }
    cell(needs_quotes ? quoted + '"' : quoted);
  }

  void end_row() {
    // A lone empty cell would be taken for a blank line.
    if (!starts_row_ && (csv_.empty() || csv_.back() == '\n')) csv_ += "\"\"";
    csv_ += '\n';
    starts_row_ = true;
  }

  /// Hands over the text so far. Call it between rows.
  [[nodiscard]] std::string take() { return std::exchange(csv_, {}); }

 private:
  static constexpr std::size_t none = std::string_view::npos;

  /// `skipped` are the characters that a spreadsheet may strip from the front of a cell.
  static bool starts_formula(std::string_view words, std::string_view skipped) {
    const std::size_t start = words.find_first_not_of(skipped);
    return start != none && std::string_view("=+-@").find(words[start]) != none;
  }

  /// Such as -1 or -2.5e-07: the labels of a numeric axis.
  static bool is_negative_number(std::string_view words) {
    const auto skip = [&](std::string_view characters, std::size_t most) {
      const std::size_t count = std::min({words.find_first_not_of(characters), words.size(), most});
      words.remove_prefix(count);
      return count > 0;
    };
    const auto skip_digits = [&] { return skip("0123456789", none); };
    if (!skip("-", 1) || !skip_digits() || (skip(".", 1) && !skip_digits())) return false;
    return words.empty() || (skip("e", 1) && skip("+-", 1) && skip_digits() && words.empty());
  }

  void cell(std::string_view contents) {
    if (!starts_row_) csv_ += ',';
    csv_ += contents;
    starts_row_ = false;
  }

  std::string csv_;
  bool starts_row_ = true;
};

}  // namespace foldwise
