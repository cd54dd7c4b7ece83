#pragma once

#include <foldwise/detail/csv/notation.hpp>
#include <foldwise/detail/csv/records.hpp>
#include <foldwise/io/csv_options.hpp>
#include <foldwise/io/schema.hpp>
#include <map>
#include <memory>

namespace foldwise::detail::csv {

using Rows = std::vector<const Record*>;

/// Maps texts to their positions in a list. Equal texts keep their order.
using Lookup = std::multimap<std::string, Index>;

/// What all the rows of a file share.
struct FileLayout {
  std::string path;
  Index line = 0;               ///< The header's line, or 0 if there is no header.
  Index other_header_line = 0;  ///< A later line that looks like a header too, or 0.
  Index body_line = 1;          ///< The first line that can hold a row.
  std::vector<std::string> names;
  Lookup lower_names;
  Notation notation;               ///< The notation that the options give.
  std::string decimals;            ///< The decimal mark of each column.
  std::vector<std::string> units;  ///< The unit of each column's numbers, such as "%", or nothing.
  Markers markers;

  [[nodiscard]] Notation notation_of(Index j) const {
    return {at(decimals, j), notation.thousands, notation.is_decimal_given};
  }

  [[nodiscard]] std::string place(std::string_view caller) const {
    return join({caller, path.empty() ? "" : ": ", path});
  }

  /// Finds a column by its name. A match in the same letter case is preferred to one in another.
  [[nodiscard]] Index position(std::string_view caller, std::string_view name) const {
    Indices exact;
    Indices similar;
    for (auto [entry, end] = lower_names.equal_range(lower_case(trim(name))); entry != end; ++entry)
      (at(names, entry->second) == trim(name) ? exact : similar).push_back(entry->second);
    const Indices& found = exact.empty() ? similar : exact;
    if (found.empty()) {
      reject(place(caller), "there is no column ", excerpt(name), "; ",
             line > 0 ? join({"the header on line ", line, " has "}) : "no header was found, so the columns are ",
             excerpts(names), names.size() == 1 ? "; if that is several columns, set CsvOptions::delimiter" : "",
             other_header_line > 0 ? join({"; if line ", other_header_line,
                                           " is the header, set CsvOptions::skip_lines to ", other_header_line - 1})
                                   : "",
             line > 0 && name.starts_with("column") ? "; if that line is data, set CsvOptions::header to false" : "");
    }
    if (found.size() > 1) {
      reject(place(caller), "the name ", excerpt(name), " is ambiguous: columns ", found[0] + 1, " and ", found[1] + 1,
             " both have it");
    }
    return found[0];
  }
};

/// Interprets the cells of one column, on behalf of the public function `caller`.
class ColumnReader {
 public:
  /// The reader borrows `layout`, `markers` and `levels`. A numeric column has no levels.
  ColumnReader(std::string_view caller, const FileLayout& layout, Index position, const Markers& markers,
               std::span<const std::string> levels = {}, Unseen unseen = Unseen::error)
      : caller_(caller),
        layout_(&layout),
        markers_(&markers),
        levels_(levels),
        unseen_(unseen),
        j_(position),
        notation_(layout.notation_of(j_)),
        plain_(levels.empty() && notation_.thousands == 0 && !markers.has_numbers() && unit().empty()) {
    for (const std::string& level : levels) positions_.emplace(level, std::ssize(positions_));
  }

  [[nodiscard]] Index position() const { return j_; }
  [[nodiscard]] const std::string& name() const { return at(layout_->names, j_); }
  [[nodiscard]] const std::string& unit() const { return at(layout_->units, j_); }
  [[nodiscard]] bool has_header() const { return layout_->line > 0; }
  [[nodiscard]] std::string_view text(const Record& row) const { return row.content(j_); }
  /// Python's word is a missing cell among numbers, but a level among words.
  [[nodiscard]] bool says_none(const Record& row) const { return text(row) == "None"; }
  [[nodiscard]] bool is_missing(const Record& row) const { return markers_->is_missing(row.content(j_), notation_); }

  /// Two cells have the same key if they are the same number, or texts with the same `spelling_key`.
  [[nodiscard]] std::string key(const Record& row) const {
    const double number = notation_.number(row.content(j_));
    // Identifiers from 2^53 on stay text, because rounding would merge them.
    return std::abs(number) < 0x1p53 ? to_exact_text(number == 0 ? 0 : number) : spelling_key(row.name(j_));
  }

  /// The cell's number, or its position among the levels. A missing cell that is kept is NaN.
  [[nodiscard]] double value(const Record& row, Missing missing) const {
    // If the column's decimal mark is unknown, the fast path still reads the numbers that have none.
    const double number = plain_ ? parse_number(row.raw(j_), notation_.decimal, row.starts[j_]) : not_a_number;
    return is_finite(number) ? number : checked_value(row, missing);
  }

  /// The cell's number, whatever its unit, or else a value that is not finite.
  [[nodiscard]] double number(const Record& row) const {
    const std::optional<Amount> amount = split_amount(text(row));
    return amount ? notation_.number(*amount) : notation_.number(text(row));
  }

  /// Describes the column as numeric or as a category: a `declared` category has no checks of its spellings.
  [[nodiscard]] Column describe(const Rows& rows, bool is_numeric, bool declared) const {
    Column column{.name = at(layout_->names, j_)};
    if (is_numeric) {
      for (const Record* row : rows) static_cast<void>(value(*row, Missing::keep));
      return column;
    }
    const Index most_levels = declared ? Schema::most_declared_levels : Schema::most_levels;
    column.levels = distinct(rows, most_levels);
    if (column.levels.empty()) reject(layout_->place(caller_), "column ", excerpt(column.name), " has no values");
    if (std::ssize(column.levels) > most_levels) {
      reject(layout_->place(caller_), "column ", excerpt(column.name), " has more than ", most_levels,
             " levels, which is the limit", declared ? "" : " unless it is listed among the categories", ": ",
             excerpts(column.levels));
    }
    if (!declared) check_spellings(rows, column.levels);
    return column;
  }

  /// The distinct cells in ascending order. The search stops once there are more than `most`.
  [[nodiscard]] std::vector<std::string> distinct(const Rows& rows, Index most) const {
    Lookup seen;
    for (const Record* row : rows) {
      if (!is_missing(*row) && !seen.contains(row->name(j_))) seen.emplace(row->name(j_), 0);
      if (std::ssize(seen) > most) break;
    }
    std::vector<std::string> texts;
    for (const auto& entry : seen) texts.push_back(entry.first);
    return texts;
  }

  [[noreturn]] void reject_cell(const Record& row, std::string_view complaint) const {
    const Index line = row.line + count_line_ends(row.whole().substr(0, row.starts[j_] - row.starts[0]));
    reject(layout_->place(caller_), "line ", line, ", column ", excerpt(at(layout_->names, j_)), ": ",
           excerpt(row.name(j_)), complaint);
  }

 private:
  [[nodiscard]] FOLDWISE_OUT_OF_LINE double checked_value(const Record& row, Missing missing) const {
    if (!levels_.empty()) {
      const auto [found, end] = positions_.equal_range(row.name(j_));
      if (found != end) return to_double(found->second);
    }
    if (is_missing(row) || (levels_.empty() && says_none(row))) {
      if (missing == Missing::keep) return not_a_number;
      reject_cell(row, " is a missing value; use drop_missing, or Missing::keep with a MeanImputer");
    }
    if (levels_.empty()) return checked_number(row);
    if (unseen_ == Unseen::error) reject_cell(row, join({" is an unseen level; the levels are ", excerpts(levels_)}));
    return to_double(std::ssize(levels_));
  }

  [[nodiscard]] double checked_number(const Record& row) const {
    const std::optional<Amount> amount = split_amount(text(row));
    const double value = number(row);
    if (!is_finite(value)) {
      reject_cell(row, join({notation_.complaint(amount ? amount->number : text(row)),
                             row.line == layout_->other_header_line
                                 ? join({"; if the line holds units, set CsvOptions::first_line to ", row.next_line()})
                                 : ""}));
    }
    if (value != 0 && (amount ? amount->unit : "") != unit()) {
      reject_cell(row, join({" mixes units: the column's is ", unit().empty() ? "none" : excerpt(unit()),
                             "; write all its cells in one"}));
    }
    return value;
  }

  /// Levels that differ only in how they were typed are more likely a slip than two categories.
  void check_spellings(const Rows& rows, const std::vector<std::string>& levels) const {
    Lookup keys;
    for (const std::string& level : levels) {
      if (const auto alike = keys.find(spelling_key(level)); alike != keys.end()) {
        std::size_t i = 0;
        while (rows[i]->name(j_) != level) ++i;
        reject_cell(*rows[i], join({" is also spelled ", excerpt(at(levels, alike->second)),
                                    "; correct one, or list the column among the categories to keep both"}));
      }
      keys.emplace(spelling_key(level), std::ssize(keys));
    }
  }

  std::string_view caller_;
  const FileLayout* layout_;
  const Markers* markers_;
  std::span<const std::string> levels_;
  Unseen unseen_;
  Lookup positions_;
  Index j_;
  Notation notation_;
  bool plain_;  // Any cell that parses as a number is that number.
};

/// The contents of a `Table`. The rows point into the blocks.
struct TableData {
  std::shared_ptr<const FileLayout> layout;
  std::vector<std::shared_ptr<const Block>> blocks = {};
  Rows rows = {};

  [[nodiscard]] ColumnReader column(std::string_view caller, std::string_view name) const {
    return {caller, *layout, layout->position(caller, name), layout->markers};
  }

  [[nodiscard]] const Record& record(std::string_view caller, Index i) const {
    if (i < 0 || i >= std::ssize(rows)) reject(caller, "there is no row ", i, " in a table of ", rows.size(), " rows");
    return *at(rows, i);
  }

  [[nodiscard]] VectorXd values(const Column& wanted, Missing missing, const Markers& markers) const {
    const ColumnReader cells("Table::vector", *layout, layout->position("Table::vector", wanted.name), markers,
                             wanted.levels);
    VectorXd y(std::ssize(rows));
    for (Index i = 0; i < y.size(); ++i) y[i] = cells.value(*at(rows, i), missing);
    return y;
  }
};

}  // namespace foldwise::detail::csv
