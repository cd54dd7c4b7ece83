#pragma once

#include <foldwise/detail/csv/columns.hpp>

namespace foldwise::detail::csv {

using RowSpan = std::span<const Record* const>;

/// Whether a cell is the sum of three or more in the `others`, to the rounding of a printed table.
inline bool is_sum(const ColumnReader& column, const Record& candidate, RowSpan others) {
  const double total = column.number(candidate);
  double sum = 0;
  Index terms = 0;
  for (const Record* row : others) {
    const double value = column.number(*row);
    if (!is_finite(value) || value == 0) continue;
    // Almost every ordinary column stops here, within a few rows.
    if (!(std::abs(value) < std::abs(total))) return false;
    sum += value;
    ++terms;
  }
  return terms >= 3 && std::abs(sum - total) <= 1e-3 * std::abs(total);
}

/// Whether a row has the sums of two columns and a cell that is no number, or of one column and a word for that.
inline bool holds_totals(const FileLayout& layout, const Record& candidate, RowSpan others) {
  Indices numeric;
  bool says_total = false;
  for (Index j = 0; j < std::ssize(layout.names); ++j) {
    if (looks_numeric(candidate.content(j)) || is_amount(candidate.content(j))) {
      numeric.push_back(j);
    } else {
      const std::string word = lower_case(candidate.content(j));
      says_total = says_total || word.find("total") != npos || word.starts_with("sum");
    }
  }
  if (numeric.size() == layout.names.size()) return false;
  Index sums = says_total ? 1 : 0;
  for (const Index j : numeric) sums += is_sum({"read_csv", layout, j, layout.markers}, candidate, others) ? 1 : 0;
  return sums >= 2;
}

/// Throws if the first row or one of the last few holds totals, unless an option has set that end of the table.
inline void check_for_totals(const TableData& table, bool is_start_set, bool is_end_set) {
  const RowSpan rows = table.rows;
  const auto check = [&](const Record& row, RowSpan others, const char* option, Index without) {
    if (!holds_totals(*table.layout, row, others)) return;
    reject(table.layout->place("read_csv"), "line ", row.line, ", ", excerpt(row.whole()),
           ", holds the totals of the other rows; set CsvOptions::", option, " to ", without, ", or to ", row.line,
           " to keep it");
  };
  if (!is_start_set && rows.size() > 3) check(*rows[0], rows.subspan(1), "first_line", rows[0]->next_line());
  for (std::size_t back = 1; !is_end_set && back <= 5 && back + 3 <= rows.size(); ++back) {
    const Record& row = *rows[rows.size() - back];
    check(row, rows.first(rows.size() - back), "last_line", row.line - 1);
  }
}

}  // namespace foldwise::detail::csv
