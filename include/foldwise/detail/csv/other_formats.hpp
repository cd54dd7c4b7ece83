#pragma once

#include <foldwise/detail/csv/delimiter.hpp>

namespace foldwise::detail::csv {

/// Whether a line is a number and then pairs such as 7:0.5.
inline bool is_libsvm_line(std::string_view line) {
  if (is_nan(parse_number(take_word(line), '.')) || line.empty()) return false;
  while (!line.empty() && !line.starts_with('#')) {
    const std::string_view pair = take_word(line);
    const std::size_t colon = pair.find(':');
    if (colon == npos || is_nan(parse_number(pair.substr(colon + 1), '.'))) return false;
  }
  return true;
}

/// Throws, naming the format, if the file is one of those that are often taken for CSV.
inline void check_format(const Input& input) {
  const Block block = input.peek(Input::whole_lines);
  const RecordSpan lines = block.records();
  const auto starts_with = [](std::string_view word) {
    return [word](const Record& line) { return lower_case(line.content(0).substr(0, word.size())) == word; };
  };
  const auto first = std::find_if_not(lines.begin(), lines.end(), starts_with("%"));
  if (first != lines.end() && starts_with("@relation")(*first)) {
    const auto data = std::find_if(first, lines.end(), starts_with("@data"));
    reject(input.place(), "this is an ARFF file; convert it to CSV",
           data != lines.end() ? join({", or set CsvOptions::header to false and ::skip_lines to ", data->line}) : "");
  }
  const RecordSpan some = lines.first(std::min<std::size_t>(lines.size(), 8));
  if (2 * std::count_if(some.begin(), some.end(), [](const Record& line) { return is_libsvm_line(line.content(0)); }) >
      std::ssize(some))
    reject(input.place(), "this is a libsvm file, not CSV; read_libsvm reads it, or else set CsvOptions::delimiter");
}

}  // namespace foldwise::detail::csv
