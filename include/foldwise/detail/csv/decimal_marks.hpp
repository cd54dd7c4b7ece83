#pragma once

#include <foldwise/detail/csv/layout.hpp>

// What the first rows of a file show about the decimal mark of each column.

namespace foldwise::detail::csv {

/// What the filled cells of a column show.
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
                   (delimiter == ',' && cell.find('.') != nowhere && !is_nan(parse_number(cell, '.')));
    proves_comma = proves_comma || proves_mark(cell, ',');
  }
};

/// The decimal mark of each column, or 0 where each cell must prove its own. It is the one that the numeric columns
/// prove, and between commas the point needs no proof. But 900 beside 1,200 is just how thousands are written, so a
/// column with plain integers takes no proof from another.
inline std::string detect_decimals(Sample rows, Index columns, char delimiter, const Notation& given,
                                   const Markers& markers) {
  std::string marks(to_size(columns), given.decimal);
  if (given.decimal != 0) return marks;
  if (given.thousands == ',' || given.thousands == '.')
    return marks.assign(marks.size(), given.thousands == ',' ? '.' : ',');

  std::vector<MarkEvidence> evidence(marks.size());
  for (const Record& row : rows) {
    for (Index j = 0; j < std::min<Index>(columns, row.cells); ++j) {
      if (!markers.is_missing(row.bare(j), given)) at(evidence, j).add(row.bare(j), delimiter, given.thousands);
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
