#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/csv/delimiter.hpp>
#include <foldwise/detail/csv/input.hpp>
#include <foldwise/detail/csv/notation.hpp>

// Detects the header and the decimal marks from the first records of a file.

namespace foldwise::detail::csv {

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
    if (!has_only_words(i) && numeric_columns_named(i) == 0 && !may_be_numeric_header(i)) {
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
    if (named > 0 || is_default_header(i) || recurs_below(i) || may_be_numeric_header(i)) {
      reject(
          place, "line ", row(i).line, ", ", excerpt(row(i).whole()),
          ", is ambiguous: it may be a header or data; set CsvOptions::header to true or CsvOptions::header to false",
          row(i).line > 1 ? join({", and ::skip_lines to ", row(i).line - 1}) : "");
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

  /// An amount counts only above another, since 95% may name a column.
  [[nodiscard]] Index numbers_in(Index i) const {
    Index count = count_cells(row(i), looks_numeric);
    for (Index j = 0; i + 1 < size() && j < std::min(row(i).cells, row(i + 1).cells); ++j)
      count += is_amount(row(i).content(j)) && is_amount(row(i + 1).content(j)) ? 1 : 0;
    return count;
  }

  /// Whether a record has a word and no number.
  [[nodiscard]] bool has_only_words(Index i) const {
    bool word = false;
    for (Index j = 0; j < row(i).cells; ++j) word = word || is_word(row(i).content(j));
    return word && numbers_in(i) == 0;
  }

  /// Whether a record has only words, each of which comes again in its column, as a level does and a name does not.
  [[nodiscard]] bool recurs_below(Index i) const {
    for (Index j = 0; j < row(i).cells; ++j) {
      const auto repeats = [&](const Record& other) {
        return j < other.cells && other.content(j) == row(i).content(j);
      };
      if (std::none_of(sample_.begin() + i + 1, sample_.end(), repeats)) return false;
    }
    return has_only_words(i);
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

  [[nodiscard]] bool may_be_numeric_header(Index i) const {
    return counts_columns(i) && !(i + 1 < size() && counts_columns(i + 1));
  }

  RecordSpan sample_;
  const Notation& notation_;
  const Markers& markers_;
};

/// Whether each row starts with a name that the header has no cell for, as R writes them. Since a stray delimiter has
/// the same effect, the names must differ, and be in quotes. Between tabs or blanks they may be words or count the
/// rows.
inline bool has_row_names(const Record& header, RecordSpan rows, char delimiter) {
  const bool is_spaced = delimiter == '\t' || delimiter == CsvOptions::blanks;
  Index widest = 0;
  std::vector<std::string_view> names;
  for (const Record& row : rows) {
    const std::string_view name = names.emplace_back(row.content(0));
    const bool is_name = (row.is_quoted(0) && header.is_quoted(0)) ||
                         (is_spaced && (name == std::to_string(names.size()) || !looks_numeric(name)));
    if (row.cells != header.cells + 1 || !is_name) return false;
    widest = std::max(widest, row.filled_width());
  }
  std::sort(names.begin(), names.end());
  return widest > header.cells && (header.cells > 1 || header.is_quoted(0)) &&
         std::adjacent_find(names.begin(), names.end()) == names.end();
}

/// The unit of each column is that of its first number, leaving aside a plain 0.
inline std::vector<std::string> detect_units(RecordSpan rows, Index columns, const Markers& markers) {
  std::vector<std::string> units(to_size(columns));
  for (Index j = 0; j < columns; ++j) {
    for (const Record& row : rows) {
      const std::string_view cell = j < row.cells ? row.content(j) : "";
      const std::optional<Amount> amount = split_amount(cell);
      if (amount) at(units, j) = amount->unit;
      if (amount || (looks_numeric(cell) && !markers.match(cell, {}) && cell.find_first_of("123456789") != npos)) break;
    }
  }
  return units;
}

/// What the cells of one column show about its decimal mark.
struct MarkEvidence {
  Index numbers = 0;
  Index words = 0;
  bool has_integer = false;
  bool proves_point = false;
  bool proves_comma = false;

  void add(std::string_view cell, char delimiter, char thousands) {
    const std::optional<Amount> amount = split_amount(cell);
    if (amount) cell = amount->number;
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
