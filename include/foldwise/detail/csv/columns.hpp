#pragma once

#include <foldwise/detail/csv/notation.hpp>
#include <foldwise/detail/csv/records.hpp>
#include <foldwise/io/csv_options.hpp>
#include <foldwise/io/schema.hpp>

namespace foldwise {

namespace detail::csv {

using Rows = std::vector<const Record*>;

/// Finds the positions of texts by bisection.
class Lookup {
 public:
  struct Entry {
    std::string text;
    Index position = 0;
  };

  Lookup() = default;
  explicit Lookup(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) entries_.push_back({text, std::ssize(entries_)});
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
      return a.text != b.text ? a.text < b.text : a.position < b.position;
    });
  }

  [[nodiscard]] std::span<const Entry> find(std::string_view text) const {
    const Entry* const end = entries_.data() + entries_.size();
    const Entry* first = std::partition_point(entries_.data(), end, [&](const Entry& e) { return e.text < text; });
    const Entry* last = first;
    while (last != end && last->text == text) ++last;
    return {first, last};
  }

 private:
  std::vector<Entry> entries_;
};

/// What all the rows of a file share.
struct Heading {
  std::string path;
  /// The header's line, or 0.
  Index line = 0;
  /// A later line that looks like a header too, or 0.
  Index rival_line = 0;
  /// The first line that can hold a row.
  Index body_line = 1;
  std::vector<std::string> names;
  Lookup lower_names;
  /// As the options give it.
  Notation notation;
  /// The decimal mark of each column.
  std::string decimals;
  Markers markers;

  [[nodiscard]] Notation notation_of(Index j) const {
    return {at(decimals, j), notation.thousands, notation.is_decimal_given};
  }

  [[nodiscard]] std::string place(std::string_view caller) const {
    return join({caller, path.empty() ? "" : ": ", path});
  }

  /// A name in its own letter case comes before one in another.
  [[nodiscard]] Index position(std::string_view caller, std::string_view name) const {
    Indices exact;
    Indices similar;
    for (const Lookup::Entry& entry : lower_names.find(lower_case(trim(name))))
      (at(names, entry.position) == trim(name) ? exact : similar).push_back(entry.position);
    const Indices& found = exact.empty() ? similar : exact;
    if (found.empty()) {
      reject(place(caller), "there is no column ", excerpt(name), "; ",
             line > 0 ? join({"the header on line ", line, " has "}) : "no header was found, so the columns are ",
             excerpts(names), names.size() == 1 ? "; if that is several columns, set CsvOptions::delimiter" : "",
             rival_line > 0
                 ? join({"; if line ", rival_line, " is the header, set CsvOptions::skip_lines to ", rival_line - 1})
                 : "");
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
  /// It borrows `heading` and `markers`.
  ColumnReader(std::string_view caller, const Heading& heading, std::string_view name, const Markers& markers)
      : caller_(caller),
        heading_(&heading),
        markers_(&markers),
        j_(heading.position(caller, name)),
        notation_(heading.notation_of(j_)),
        plain_(notation_.thousands == 0 && !markers.has_numbers()) {}

  [[nodiscard]] Index position() const { return j_; }
  [[nodiscard]] bool is_missing(const Record& row) const { return markers_->is_missing(row.bare(j_), notation_); }

  /// Equal for cells that are the same number, or the same text but for its spelling.
  [[nodiscard]] std::string key(const Record& row) const {
    const double value = notation_.number(row.bare(j_));
    // Longer identifiers would be merged by rounding.
    return std::abs(value) < 0x1p53 ? to_exact_text(value == 0 ? 0 : value) : spelling_key(row.name(j_));
  }

  [[nodiscard]] double number(const Record& row, Missing missing) const {
    // With no decimal mark known, this reads the numbers that have none.
    const double value = plain_ ? parse_number(row.raw(j_), notation_.decimal, row.starts[j_]) : not_a_number;
    return is_finite(value) ? value : unusual_number(row, missing);
  }

  /// The position of the cell among the levels, or -1 if it is missing.
  [[nodiscard]] Index level(const Record& row, const Column& column, const Lookup& levels, Missing missing) const {
    const auto found = levels.find(row.name(j_));
    if (!found.empty()) return found[0].position;
    if (!is_missing(row)) reject_cell(row, join({" is an unseen level; the levels are ", excerpts(column.levels)}));
    check_allowed(row, missing);
    return -1;
  }

  /// A column is numeric unless text has both the most cells and at least as many distinct ones. Prices and percentages
  /// count as numbers, so that they are refused and never become levels.
  [[nodiscard]] bool is_numeric(const Rows& rows) const {
    const auto vote = [](std::string_view cell) { return looks_numeric(cell) || is_amount(cell) ? 1 : -1; };
    Index balance = 0;
    for (const Record* row : rows) balance += is_missing(*row) ? 0 : vote(row->bare(j_));
    if (balance >= 0) return true;
    balance = 0;
    for (const std::string& value : distinct(rows)) balance += vote(value);
    return balance > 0;
  }

  /// The column as its cells show it to be, or as a category if it is `declared` one.
  [[nodiscard]] Column describe(const Rows& rows, bool declared) const {
    Column column{.name = at(heading_->names, j_)};
    if (!declared && is_numeric(rows)) {
      for (const Record* row : rows) static_cast<void>(number(*row, Missing::keep));
      return column;
    }
    column.levels = distinct(rows);
    if (column.levels.empty()) reject(heading_->place(caller_), "column ", excerpt(column.name), " has no values");
    if (std::ssize(column.levels) > Schema::most_levels) {
      reject(heading_->place(caller_), "column ", excerpt(column.name), " has more than ", Schema::most_levels,
             " levels, which is the limit: ", excerpts(column.levels));
    }
    if (!declared) check_spellings(rows, column.levels);
    return column;
  }

 private:
  [[nodiscard]] FOLDWISE_OUT_OF_LINE double unusual_number(const Record& row, Missing missing) const {
    const std::string_view cell = row.bare(j_);
    if (is_missing(row)) {
      check_allowed(row, missing);
      return not_a_number;
    }
    const double value = notation_.number(cell);
    if (!is_finite(value)) reject_cell(row, notation_.complaint(cell));
    return value;
  }

  /// The values in ascending order, up to one past the limit.
  [[nodiscard]] std::vector<std::string> distinct(const Rows& rows) const {
    std::vector<std::string> values;
    for (const Record* row : rows) {
      if (is_missing(*row)) continue;
      const std::string value = row->name(j_);
      const auto place = std::lower_bound(values.begin(), values.end(), value);
      if (place == values.end() || *place != value) values.insert(place, value);
      if (std::ssize(values) > Schema::most_levels) break;
    }
    return values;
  }

  /// Levels that differ only in how they were typed are more likely a slip than two categories.
  void check_spellings(const Rows& rows, const std::vector<std::string>& levels) const {
    std::vector<std::string> keys = levels;
    for (std::string& key : keys) key = spelling_key(key);
    const Lookup lookup(keys);
    for (const std::string& key : keys) {
      const auto alike = lookup.find(key);
      if (alike.size() == 1) continue;
      for (const Record* row : rows) {
        if (row->name(j_) != at(levels, alike[1].position)) continue;
        reject_cell(*row, join({" is also spelled ", excerpt(at(levels, alike[0].position)),
                                "; correct one, or list the column among the categories to keep both"}));
      }
    }
  }

  void check_allowed(const Record& row, Missing missing) const {
    if (missing == Missing::error)
      reject_cell(row, " is a missing value; use drop_missing, or Missing::keep with a MeanImputer");
  }

  [[noreturn]] void reject_cell(const Record& row, std::string_view complaint) const {
    const Index line = row.line + count_line_ends(row.whole().substr(0, row.starts[j_] - row.starts[0]));
    reject(heading_->place(caller_), "line ", line, ", column ", excerpt(at(heading_->names, j_)), ": ",
           excerpt(row.name(j_)), complaint);
  }

  std::string_view caller_;
  const Heading* heading_;
  const Markers* markers_;
  Index j_;
  Notation notation_;
  bool plain_;  // whether whatever parses as a number is that number
};

}  // namespace detail::csv
}  // namespace foldwise
