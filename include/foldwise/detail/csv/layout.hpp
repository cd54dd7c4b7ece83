#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/csv/input.hpp>
#include <foldwise/detail/csv/notation.hpp>

// Detects the delimiter, the header and the decimal marks from the first records of a file.

namespace foldwise::detail::csv {

using RecordSpan = std::span<const Record>;

inline RecordSpan sample_of(const Block& block) {
  return block.records().first(std::min<std::size_t>(block.records().size(), 1000));
}

inline constexpr std::string_view usual_delimiters = ",;\t";

/// Scores how well a delimiter splits the sample. The score is the longest run of records of one width, plus the number
/// of records in which other delimiters occur only inside quotes or numbers. Records of one cell do not count.
inline Index delimiter_score(RecordSpan sample) {
  Index longest = 0;
  Index run = 0;
  Index explained = 0;
  int width = 0;
  for (const Record& record : sample) {
    const int cells = record.fault == Record::Fault::none ? record.cells : 1;
    run = std::exchange(width, cells) == cells ? run + 1 : 1;
    if (cells == 1) continue;
    longest = std::max(longest, run);
    Index j = 0;
    while (j < cells && (record.is_quoted(j) || looks_numeric(record.content(j)) ||
                         record.content(j).find_first_of(usual_delimiters) == npos))
      ++j;
    explained += j == cells ? 1 : 0;
  }
  return longest + explained;
}

inline char detect_delimiter(const Input& input) {
  char best = ',';
  char tied = 0;
  Index best_score = 0;
  for (const char delimiter : usual_delimiters) {
    const Index score = delimiter_score(sample_of(input.peek(delimiter)));
    if (score == best_score && score > 0) tied = delimiter;
    if (score <= best_score) continue;
    best = delimiter;
    best_score = score;
    tied = 0;
  }
  const auto plural = [](char c) { return c == ',' ? "commas" : c == ';' ? "semicolons" : "tabs"; };
  if (tied != 0) {
    reject(input.place(), "the delimiter is ambiguous: ", plural(best), " and ", plural(tied),
           " fit equally well; set CsvOptions::delimiter");
  }
  return best;
}

/// The commonest number of cells above 1, or else 1; a tie goes to the greater. Trailing empty cells count if `padded`.
inline Index usual_width(RecordSpan sample, bool padded) {
  Indices tally(2);
  Index usual = 1;
  for (const Record& record : sample) {
    const Index width = padded ? record.cells : record.filled_width();
    if (width < 2) continue;
    tally.resize(std::max(tally.size(), to_size(width + 1)));
    if (++at(tally, width) + (width > usual ? 1 : 0) > at(tally, usual)) usual = width;
  }
  return usual;
}

/// Finds where the table starts, and whether it starts with names.
class HeaderSearch {
 public:
  HeaderSearch(RecordSpan sample, const Notation& notation, const Markers& markers)
      : sample_(sample), notation_(notation), markers_(markers) {}

  /// The position of the table's first record. Records are passed over as a title only if a header follows them.
  [[nodiscard]] Index first_record() const {
    const Index width = usual_width(sample_, true);
    const Index filled_width = usual_width(sample_, false);
    const auto fits = [&](const Record& record) {
      return record.filled_width() == filled_width || (record.filled_width() > filled_width && record.cells == width);
    };
    Index i = 0;
    while (i < size() && !fits(row(i))) ++i;
    if (i == size()) return 0;
    if (!has_only_words(i) && numeric_columns_named(i) == 0) {
      while (i > 0 && !has_only_words(i)) --i;
      return i;
    }
    // A row whose numbers are all missing has only words too, but its header is the record that names those columns.
    if (numeric_columns_named(i) == 0) {
      for (Index above = i - 1; above >= 0; --above) {
        if (row(above).cells == row(i).cells && names_numeric_columns(above)) return above;
      }
    }
    // A title that is as wide as the table is known by the blank line under it.
    for (Index next = i + 1; next < size() && numbers_in(next) == 0; ++next) {
      if (row(next).line > row(next - 1).next_line() && fits(row(next)) && numeric_columns_named(next) > 0) return next;
    }
    return i;
  }

  [[nodiscard]] bool is_header(std::string_view place, Index i) const {
    const Index numbers = numbers_in(i);
    const Index named = numeric_columns_named(i);
    if (named > numbers) return true;
    if (named > 0 || is_default_header(i) || (counts_columns(i) && !(i + 1 < size() && counts_columns(i + 1)))) {
      reject(place, "line ", row(i).line, ", ", excerpt(row(i).whole()),
             ", is ambiguous: it may be a header or data; set CsvOptions::header, and ::skip_lines for a title");
    }
    return has_only_words(i);
  }

  /// The line of a record soon after `i` that looks like a header too, or 0.
  [[nodiscard]] Index other_header_line(Index i) const {
    for (Index next = i + 1; next < std::min(size(), i + 50); ++next) {
      if (names_numeric_columns(next)) return row(next).line;
    }
    return 0;
  }

 private:
  [[nodiscard]] Index size() const { return std::ssize(sample_); }
  [[nodiscard]] const Record& row(Index i) const { return at(sample_, i); }

  [[nodiscard]] bool is_word(std::string_view cell) const { return !is_missing(cell) && !looks_numeric(cell); }
  [[nodiscard]] bool is_missing(std::string_view cell) const { return markers_.is_missing(cell, notation_); }

  [[nodiscard]] Index numbers_in(Index i) const {
    Index count = 0;
    for (Index j = 0; j < row(i).cells; ++j) count += looks_numeric(row(i).content(j)) ? 1 : 0;
    return count;
  }

  /// Whether a record has a word and no number.
  [[nodiscard]] bool has_only_words(Index i) const {
    bool word = false;
    for (Index j = 0; j < row(i).cells; ++j) word = word || is_word(row(i).content(j));
    return word && numbers_in(i) == 0;
  }

  /// Sums `vote(cell)` over the cells of column `j` in the next few records after `i`.
  [[nodiscard]] Index votes_below(Index i, Index j, Callback<Index(std::string_view)> vote) const {
    Index sum = 0;
    for (Index below = i + 1; below < std::min(size(), i + 20); ++below)
      sum += j < row(below).cells ? vote(row(below).content(j)) : 0;
    return sum;
  }

  /// Counts the cells of record `i` that are words and have more numbers than words below them.
  [[nodiscard]] Index numeric_columns_named(Index i) const {
    const auto vote = [&](std::string_view cell) { return looks_numeric(cell) ? 1 : is_word(cell) ? -1 : 0; };
    Index count = 0;
    for (Index j = 0; j < row(i).cells; ++j) count += is_word(row(i).content(j)) && votes_below(i, j, vote) > 0 ? 1 : 0;
    return count;
  }

  [[nodiscard]] bool names_numeric_columns(Index i) const { return has_only_words(i) && numeric_columns_named(i) > 0; }

  /// Whether a record is 0, 1 and so on, as pandas names columns, and unlike the rows below: it has an empty corner
  /// above an index, or a column is mostly not integers.
  [[nodiscard]] bool is_default_header(Index i) const {
    const Index corner = row(i).content(0).empty() ? 1 : 0;
    bool is_unlike = corner == 1 && i + 1 < size() && !row(i + 1).content(0).empty();
    const auto vote = [&](std::string_view cell) { return is_missing(cell) ? 0 : is_integer_text(cell) ? -1 : 1; };
    const Index filled_width = row(i).filled_width();
    for (Index j = corner; j < filled_width; ++j) {
      if (row(i).content(j) != std::to_string(j - corner)) return false;
      is_unlike = is_unlike || votes_below(i, j, vote) > 0;
    }
    return is_unlike && filled_width > corner;
  }

  /// Whether a record's numbers are those that often name columns: rising years, or 0, 1, 2 and so on.
  [[nodiscard]] bool counts_columns(Index i) const {
    bool years = true;
    bool positions = true;
    double count = 0;
    double previous = 1799;
    for (Index j = 0; j < row(i).cells; ++j) {
      if (!looks_numeric(row(i).content(j))) continue;
      const double value = parse_number(row(i).content(j), '"');  // No number has this mark, so fractions give NaN.
      years = years && value > std::exchange(previous, value) && value <= 2100;
      positions = positions && value == count;
      ++count;
    }
    return (years && count >= 2) || (positions && count >= 3);
  }

  RecordSpan sample_;
  const Notation& notation_;
  const Markers& markers_;
};

/// What the cells of one column show about its decimal mark.
struct MarkEvidence {
  Index numbers = 0;
  Index words = 0;
  bool has_integer = false;
  bool proves_point = false;
  bool proves_comma = false;

  void add(std::string_view cell, char delimiter, char thousands) {
    ++(looks_numeric(cell) ? numbers : words);
    const std::string plain = thousands != 0 ? ungroup(cell, thousands) : std::string();
    if (!plain.empty()) cell = plain;
    has_integer = has_integer || is_integer_text(cell);
    proves_point = proves_point || proves_mark(cell, '.') ||
                   (delimiter == ',' && cell.find('.') != npos && !is_nan(parse_number(cell, '.')));
    proves_comma = proves_comma || proves_mark(cell, ',');
  }
};

/// Returns the decimal mark of each column, or 0 where it is unknown. A mark that the numeric columns prove holds for
/// all columns, and in a comma-separated file the point is the default. The exception is a column with plain integers,
/// which needs its own proof, because 900 beside 1,200 is just how thousands are written.
inline std::string detect_decimals(RecordSpan rows, Index columns, char delimiter, const Notation& given,
                                   const Markers& markers) {
  std::string marks(to_size(columns), given.decimal);
  if (given.decimal != 0) return marks;
  if (given.thousands == ',' || given.thousands == '.')
    return marks.assign(marks.size(), given.thousands == ',' ? '.' : ',');

  std::vector<MarkEvidence> evidence(marks.size());
  for (const Record& row : rows) {
    for (Index j = 0; j < std::min<Index>(columns, row.cells); ++j) {
      if (!markers.is_missing(row.content(j), given)) at(evidence, j).add(row.content(j), delimiter, given.thousands);
    }
  }
  bool point = false;
  bool comma = false;
  for (const MarkEvidence& column : evidence) {
    point = point || (column.proves_point && column.numbers >= column.words);
    comma = comma || (column.proves_comma && column.numbers >= column.words);
  }
  if (delimiter == ',' && (point || !comma)) return marks.assign(marks.size(), '.');
  if (point == comma) return marks;
  for (Index j = 0; j < columns; ++j) {
    const MarkEvidence& column = at(evidence, j);
    if (!column.has_integer || (point ? column.proves_point : column.proves_comma)) at(marks, j) = point ? '.' : ',';
  }
  return marks;
}

}  // namespace foldwise::detail::csv
