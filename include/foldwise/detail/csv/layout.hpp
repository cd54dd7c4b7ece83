#pragma once

#include <foldwise/detail/csv/input.hpp>
#include <foldwise/detail/csv/notation.hpp>

// What the first records of a file show about its delimiter and its header.

namespace foldwise::detail::csv {

using Sample = std::span<const Record>;

inline Sample sample_of(const Records& records) {
  return records.all().first(std::min<std::size_t>(records.all().size(), 1000));
}

inline constexpr std::string_view usual_delimiters = ",;\t";

/// The longest run of records of one width, plus the records in which no other delimiter is left unexplained. Records
/// of one cell count for neither.
inline Index delimiter_score(Sample sample) {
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
    while (j < cells && (record.is_quoted(j) || looks_numeric(record.bare(j)) ||
                         record.bare(j).find_first_of(usual_delimiters) == nowhere))
      ++j;
    explained += j == cells ? 1 : 0;
  }
  return longest + explained;
}

inline char detect_delimiter(const Input& input) {
  char best = ',';
  char rival = 0;
  Index best_score = 0;
  for (const char delimiter : usual_delimiters) {
    const Index score = delimiter_score(sample_of(input.peek(delimiter)));
    if (score == best_score && score > 0) rival = delimiter;
    if (score <= best_score) continue;
    best = delimiter;
    best_score = score;
    rival = 0;
  }
  const auto plural = [](char c) { return c == ',' ? "commas" : c == ';' ? "semicolons" : "tabs"; };
  if (rival != 0) {
    reject(input.place(), "the delimiter is ambiguous: ", plural(best), " and ", plural(rival),
           " fit equally well; set CsvOptions::delimiter");
  }
  return best;
}

/// The commonest number of cells above 1, the greater of equals, or else 1. Empty cells at the end count if `padded`.
inline Index usual_width(Sample sample, bool padded) {
  Indices tally(2);
  Index usual = 1;
  for (const Record& record : sample) {
    const Index width = padded ? record.cells : record.extent();
    if (width < 2) continue;
    tally.resize(std::max(tally.size(), to_size(width + 1)));
    if (++at(tally, width) + (width > usual ? 1 : 0) > at(tally, usual)) usual = width;
  }
  return usual;
}

/// Finds where the table starts, and whether it starts with names.
class HeaderSearch {
 public:
  HeaderSearch(Sample sample, const Notation& notation, const Markers& markers)
      : sample_(sample), notation_(notation), markers_(markers) {}

  /// The position of the table's first record. Records are passed over as a title only if a header follows them.
  [[nodiscard]] Index first_record() const {
    const Index width = usual_width(sample_, true);
    const Index extent = usual_width(sample_, false);
    const auto fits = [&](const Record& record) {
      return record.extent() == extent || (record.extent() > extent && record.cells == width);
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
  [[nodiscard]] Index rival_line(Index i) const {
    for (Index next = i + 1; next < std::min(size(), i + 50); ++next) {
      if (names_numeric_columns(next)) return row(next).line;
    }
    return 0;
  }

 private:
  [[nodiscard]] Index size() const { return std::ssize(sample_); }
  [[nodiscard]] const Record& row(Index i) const { return at(sample_, i); }

  [[nodiscard]] bool is_word(const Record& record, Index j) const {
    return !markers_.is_missing(record.bare(j), notation_) && !looks_numeric(record.bare(j));
  }

  [[nodiscard]] Index numbers_in(Index i) const {
    Index count = 0;
    for (Index j = 0; j < row(i).cells; ++j) count += looks_numeric(row(i).bare(j)) ? 1 : 0;
    return count;
  }

  /// Whether a record has a word and no number.
  [[nodiscard]] bool has_only_words(Index i) const {
    bool word = false;
    for (Index j = 0; j < row(i).cells; ++j) word = word || is_word(row(i), j);
    return word && numbers_in(i) == 0;
  }

  /// The words of a record that stand above more numbers than words.
  [[nodiscard]] Index numeric_columns_named(Index i) const {
    Index count = 0;
    for (Index j = 0; j < row(i).cells; ++j) {
      if (!is_word(row(i), j)) continue;
      Index balance = 0;
      for (Index below = i + 1; below < std::min(size(), i + 20); ++below) {
        if (j < row(below).cells) balance += looks_numeric(row(below).bare(j)) ? 1 : is_word(row(below), j) ? -1 : 0;
      }
      count += balance > 0 ? 1 : 0;
    }
    return count;
  }

  [[nodiscard]] bool names_numeric_columns(Index i) const { return has_only_words(i) && numeric_columns_named(i) > 0; }

  /// Whether a record is 0, 1 and so on, as pandas names columns, and unlike the rows below: it has an empty corner
  /// above an index, or a column is mostly not integers.
  [[nodiscard]] bool is_default_header(Index i) const {
    const Index corner = row(i).bare(0).empty() ? 1 : 0;
    bool is_unlike = corner == 1 && i + 1 < size() && !row(i + 1).bare(0).empty();
    const Index extent = row(i).extent();
    for (Index j = corner; j < extent; ++j) {
      if (row(i).bare(j) != std::to_string(j - corner)) return false;
      Index balance = 0;
      for (Index below = i + 1; below < std::min(size(), i + 20); ++below) {
        if (j < row(below).cells && !markers_.is_missing(row(below).bare(j), notation_))
          balance += is_integer_text(row(below).bare(j)) ? -1 : 1;
      }
      is_unlike = is_unlike || balance > 0;
    }
    return is_unlike && extent > corner;
  }

  /// Whether a record's numbers are those that often name columns: rising years, or 0, 1, 2 and so on.
  [[nodiscard]] bool counts_columns(Index i) const {
    bool years = true;
    bool positions = true;
    double count = 0;
    double previous = 1799;
    for (Index j = 0; j < row(i).cells; ++j) {
      if (!looks_numeric(row(i).bare(j))) continue;
      const double value = parse_number(row(i).bare(j), '"');  // a mark that no number has
      years = years && value > std::exchange(previous, value) && value <= 2100;
      positions = positions && value == count;
      ++count;
    }
    return (years && count >= 2) || (positions && count >= 3);
  }

  Sample sample_;
  const Notation& notation_;
  const Markers& markers_;
};

}  // namespace foldwise::detail::csv
