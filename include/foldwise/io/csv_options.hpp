#pragma once

#include <foldwise/core/types.hpp>
#include <optional>
#include <string>

namespace foldwise {

/// How to read a CSV file. What is not set is detected from the start of the file.
struct CsvOptions {
  /// It is detected among comma, semicolon, tab, pipe and `blanks`. You may also set a single space, or any ASCII
  /// punctuation but `"`.
  char delimiter = 0;
  /// The decimal mark is '.' or ','.
  char decimal = 0;
  /// The thousands separator is ',', '.', '\'' or ' '. It is never detected.
  char thousands = 0;
  /// Whether the first row names the columns. If this is set, no title is looked for.
  std::optional<bool> header = std::nullopt;
  /// The number of lines to skip at the start of the file.
  Index skip_lines = 0;
  /// The cells that count as missing, besides empty ones. A number matches by value: -999 also marks -999.0.
  std::vector<std::string> missing = {"NA", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"};
  /// The lines of the file, counted from 1, that the rows of data start and end on; 0 sets no bound. They leave out a
  /// row of units below the header, and a footer or a row of totals.
  Index first_line = 0;
  Index last_line = 0;

  /// The `delimiter` that stands for any run of spaces and tabs.
  static constexpr char blanks = '\v';

  /// The limit on a row, in bytes, with any line breaks inside its quotes.
  static constexpr Index longest_line = Index{16} << 20U;
  static constexpr Index most_columns = 1'000'000;
};

/// What a missing cell becomes: an error, or NaN for an imputer to fill.
enum class Missing { error, keep };

/// What a level that the schema lacks becomes: an error, or none of its levels. In a coded X that is the code after the
/// last, and otherwise a zero for every level.
enum class Unseen { error, keep };

}  // namespace foldwise
