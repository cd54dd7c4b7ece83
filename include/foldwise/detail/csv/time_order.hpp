#pragma once

#include <foldwise/detail/csv/column_facts.hpp>

namespace foldwise::detail::csv {

/// Whether the cells are months like 01.2015, or like 2015.9 and 2015.10, which as decimals are out of order.
inline bool has_dotted_months(const ColumnReader& column, const Rows& rows) {
  const auto is_within = [](std::string_view digits, double least, double most) {
    const double value = parse_number(digits, '.');
    return value >= least && value <= most;
  };
  bool month_first = true;
  bool year_first = true;
  std::size_t shortest = npos;
  std::size_t longest = 0;
  for (const Record* row : rows) {
    const std::string_view cell = column.text(*row);
    const std::size_t dot = cell.find('.');
    if (dot == npos) return false;
    const std::string_view left = cell.substr(0, dot);
    std::string right(cell.substr(dot + 1));
    shortest = std::min(shortest, right.size());
    longest = std::max(longest, right.size());
    year_first = year_first && is_within(left, 1800, 2200) && is_within(right, 1, 12);
    if (right.size() < 4) right.resize(4, '0');  // A spreadsheet turns 01.2020 into 1.202.
    month_first = month_first && is_within(left, 1, 12) && is_within(right, 1800, 2200);
  }
  return (month_first && longest == 4) || (year_first && shortest < longest);
}

/// Numbers that ascend with the dates in a column. Any day past the 12th shows whether days or months come first.
inline VectorXd date_ranks(const ColumnReader& column, const Rows& rows) {
  constexpr const char* advice = "; write the dates like 2024-01-31 23:59";
  std::vector<Date> dates;
  const Record* unsettled = nullptr;
  bool days_lead = false;
  bool months_lead = false;
  for (const Record* row : rows) {
    const std::optional<Date> date = DateParser::parse(column.text(*row));
    if (!date) column.reject_cell(*row, join({" is not a date", advice}));
    dates.push_back(*date);
    if (!date->day_may_lead) continue;
    if (unsettled == nullptr) unsettled = row;
    days_lead = days_lead || date->month > 12;
    months_lead = months_lead || date->day > 12;
    if (days_lead && months_lead)
      column.reject_cell(*row, join({" has day and month in another order than a cell above", advice}));
  }
  if (!dates.empty() && std::all_of(dates.begin(), dates.end(), [](const Date& date) { return date.year_may_be_day; }))
    column.reject_cell(*rows.front(), join({" does not show which number is the year", advice}));
  if (unsettled != nullptr && !days_lead && !months_lead)
    column.reject_cell(*unsettled, join({" may have the day or the month first, and no cell shows which", advice}));
  VectorXd ranks(std::ssize(dates));
  for (Index i = 0; Date & date : dates) {
    if (days_lead && date.day_may_lead) std::swap(date.day, date.month);
    ranks[i++] = date.rank();
  }
  return ranks;
}

}  // namespace foldwise::detail::csv
