#pragma once

#include <foldwise/core/types.hpp>
#include <string>

namespace foldwise::detail {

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
