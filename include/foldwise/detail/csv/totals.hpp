#pragma once

#include <foldwise/detail/csv/columns.hpp>

namespace foldwise::detail::csv {

/// Whether the last cell of a column is the sum of three or more above it, to the rounding of a printed table.
inline bool ends_with_sum(const ColumnReader& column, const Rows& rows) {
  const double total = column.number(*rows.back());
  double sum = 0;
  Index terms = 0;
  for (const Record* row : std::span(rows).first(rows.size() - 1)) {
    const double value = column.number(*row);
    if (!is_finite(value) || value == 0) continue;
    // Almost every ordinary column stops here, within a few rows.
    if (!(std::abs(value) < std::abs(total))) return false;
    sum += value;
    ++terms;
  }
  return terms >= 3 && std::abs(sum - total) <= 1e-3 * std::abs(total);
}

/// Throws if the last row holds the sums of two columns and a cell that is no number, or of one and a word for that.
inline void check_for_totals(std::string_view caller, const TableData& table) {
  if (table.rows.size() < 4) return;
  const FileLayout& layout = *table.layout;
  const Record& last = *table.rows.back();
  Indices numeric;
  bool says_total = false;
  for (Index j = 0; j < std::ssize(layout.names); ++j) {
    if (looks_numeric(last.content(j)) || is_amount(last.content(j))) {
      numeric.push_back(j);
    } else {
      const std::string word = lower_case(last.content(j));
      says_total = says_total || word.find("total") != npos || word.starts_with("sum");
    }
  }
  if (numeric.size() == layout.names.size()) return;
  Index sums = says_total ? 1 : 0;
  for (const Index j : numeric) sums += ends_with_sum({caller, layout, j, layout.markers}, table.rows) ? 1 : 0;
  if (sums < 2) return;
  reject(layout.place(caller), "line ", last.line, ", ", excerpt(last.whole()),
         ", holds the totals of the rows above; set CsvOptions::last_line to ", last.line - 1, ", or to ", last.line,
         " to keep it");
}

}  // namespace foldwise::detail::csv
