#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

/// Settles what a file leaves open. What is not set is detected from the start of the file.
struct CsvOptions {
  /// Detected among comma, semicolon and tab. Any ASCII punctuation but the double quote will do, or a space.
  char delimiter = 0;
  /// '.' or ','.
  char decimal = 0;
  /// What stands between groups of three digits: ',', '.', '\'' or ' '. Never detected.
  char thousands = 0;
  /// Whether the first row names the columns. If this is set, no title is looked for.
  std::optional<bool> header = std::nullopt;
  /// Lines to pass over unread.
  Index skip_lines = 0;
  /// The cells that count as missing, besides empty ones. A number matches by value: -999 also marks -999.0.
  std::vector<std::string> missing = {"NA", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"};

  /// The limit on a row, in bytes, with any line breaks inside its quotes.
  static constexpr Index longest_line = Index{16} << 20U;
  static constexpr Index most_columns = 1'000'000;
};

namespace detail::csv {

inline void check_options(std::string_view caller, const CsvOptions& options) {
  const auto check = [&](const char* name, const char& value, std::string_view allowed, const char* rule) {
    if (value != 0 && allowed.find(value) == std::string_view::npos)
      reject(caller, name, " is '", std::string_view(&value, 1), "'; it must be ", rule);
  };
  check("delimiter", options.delimiter, "\t !#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
        "a tab, a space or punctuation other than the double quote");
  check("decimal", options.decimal, ".,", "a point or a comma");
  check("thousands", options.thousands, ".,' ", "a point, a comma, an apostrophe or a space");
  if (options.decimal != 0 && options.decimal == options.thousands)
    reject(caller, "decimal and thousands are both '", std::string_view(&options.decimal, 1), "'; they must differ");
  if (options.skip_lines < 0) reject(caller, "skip_lines is ", options.skip_lines, "; it must not be negative");
}

}  // namespace detail::csv
}  // namespace foldwise
