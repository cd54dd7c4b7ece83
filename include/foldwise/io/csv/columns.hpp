#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/io/csv/numbers.hpp>
#include <foldwise/io/csv/records.hpp>
#include <foldwise/io/schema.hpp>
#include <span>
#include <string>
#include <vector>

namespace foldwise {

/// What a missing cell becomes: an error, or NaN for an imputer to fill.
enum class Missing { error, keep };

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
  std::vector<std::string> names;
  Lookup lower_names;
  Notation notation;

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
             excerpts(names));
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
  ColumnReader(std::string_view caller, const Heading& heading, std::string_view name)
      : caller_(caller), heading_(&heading), j_(heading.position(caller, name)) {
    const Notation& notation = heading.notation;
    plain_ = notation.decimal != 0 && notation.thousands == 0;
    for (const std::string& marker : notation.missing) plain_ = plain_ && !std::isfinite(notation.number(marker));
  }

  [[nodiscard]] Index position() const { return j_; }
  [[nodiscard]] bool is_missing(const Record& row) const { return heading_->notation.is_missing(row.bare(j_)); }

  [[nodiscard]] double number(const Record& row, Missing missing) const {
    const double value = plain_ ? parse_number(row.raw(j_), heading_->notation.decimal, row.starts[j_]) : not_a_number;
    return std::isfinite(value) ? value : unusual_number(row, missing);
  }

  /// The position of the cell among the levels, or -1 if it is missing.
  [[nodiscard]] Index level(const Record& row, const Column& column, const Lookup& levels, Missing missing) const {
    const auto found = levels.find(row.name(j_));
    if (!found.empty()) return found[0].position;
    if (!is_missing(row)) reject_cell(row, join({" is an unseen level; the levels are ", excerpts(column.levels)}));
    check_allowed(row, missing);
    return -1;
  }

  /// A column is numeric unless text has both the most cells and at least as many distinct ones.
  [[nodiscard]] bool is_numeric(const Rows& rows) const {
    Index balance = 0;
    for (const Record* row : rows) balance += is_missing(*row) ? 0 : looks_numeric(row->bare(j_)) ? 1 : -1;
    if (balance >= 0) return true;
    balance = 0;
    for (const std::string& value : distinct(rows)) balance += looks_numeric(value) ? 1 : -1;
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
    if (heading_->notation.is_missing(cell)) {
      check_allowed(row, missing);
      return not_a_number;
    }
    const double value = heading_->notation.number(cell);
    if (!std::isfinite(value)) reject_cell(row, heading_->notation.complaint(cell));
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
  Index j_;
  bool plain_ = false;  // whether whatever parses as a number is that number
};

}  // namespace detail::csv
}  // namespace foldwise
