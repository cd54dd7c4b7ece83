#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/csv/columns.hpp>
#include <foldwise/detail/csv/dates.hpp>

namespace foldwise::detail::csv {

/// What the rules for the kinds of column ask about one. It borrows the reader.
class ColumnFacts {
 public:
  /// Counts the cells in one pass. Everything else is worked out when it is asked for.
  static ColumnFacts of(const ColumnReader& column, const Rows& rows) {
    ColumnFacts facts(column);
    Rows nones;
    for (const Record* row : rows) {
      const std::string_view text = column.text(*row);
      facts.has_blank_ = facts.has_blank_ || text.empty();
      if (column.is_missing(*row)) continue;
      (column.says_none(*row) ? nones : facts.filled_).push_back(row);
      if (!looks_numeric(text) && !is_amount(text) && !column.says_none(*row)) facts.words_.push_back(row);
    }
    facts.is_numeric_ = facts.has_mostly_numbers() && !facts.has_few_levels() && !facts.has_codes();
    if (!nones.empty() && !facts.has_more_values_than(1))
      facts.is_numeric_ = false;  // None is the other of two levels.
    if (!facts.is_numeric_) facts.filled_.insert(facts.filled_.end(), nones.begin(), nones.end());
    return facts;
  }

  /// Whether the column is meant to hold numbers, whatever stray text it has.
  [[nodiscard]] bool is_numeric() const { return is_numeric_; }
  [[nodiscard]] const std::string& unit() const { return column_->unit(); }
  [[nodiscard]] bool has_blank() const { return has_blank_; }
  [[nodiscard]] Index filled() const { return std::ssize(filled_); }
  [[nodiscard]] bool has_more_values_than(Index count) const {
    return std::ssize(column_->distinct(filled_, count)) > count;
  }

  [[nodiscard]] bool has_only_dates() const {
    return all(filled_, [](std::string_view text) { return DateParser::parse(text).has_value(); });
  }

  /// Whether this is the first column, and numbers the rows. pandas and R leave it without a name, and keep the numbers
  /// when rows are dropped or shuffled. Under any other name they must rise by one in nine rows of ten.
  [[nodiscard]] bool counts_rows() const {
    if (column_->position() != 0 || filled() < 3 || !all(filled_, is_integer_text)) return false;
    if (column_->has_header() && column_->name() == "column1") return !has_repeats();
    const double first = column_->number(*filled_.front());
    if (first >= 1500 && first <= 2100) return false;  // These are years.
    Index steps_of_one = 0;
    for (Index i = 1; i < filled(); ++i) {
      const double step = column_->number(*at(filled_, i)) - column_->number(*at(filled_, i - 1));
      if (!(step > 0)) return false;
      steps_of_one += step == 1 || step == to_double(at(filled_, i)->line - at(filled_, i - 1)->line) ? 1 : 0;
    }
    return 10 * steps_of_one >= 9 * (filled() - 1);
  }

  /// Nothing in its numbers tells an identifier from a measurement, so its name has to.
  [[nodiscard]] bool is_named_as_identifier() const {
    const std::string& name = column_->name();
    const char before = name.size() > 2 ? name[name.size() - 3] : ' ';
    if (before >= 'a' && before <= 'z' && (name.ends_with("Id") || name.ends_with("ID"))) return true;
    const std::string lower = lower_case(name);
    return lower == "id" || lower == "index" || lower == "row" || lower == "rownames" || lower == "unnamed: 0" ||
           lower.ends_with("_id") || lower.ends_with(" id");
  }

  /// The least or the greatest number, if it is whole, repeated and not 0, and is either the only negative one or
  /// further from the others than they are from each other.
  [[nodiscard]] std::optional<double> suspected_marker() const {
    std::vector<double> values;
    for (const Record* row : filled_) {
      if (const double value = column_->number(*row); is_finite(value)) values.push_back(value);
    }
    std::sort(values.begin(), values.end());
    if (values.size() < 2) return std::nullopt;
    const bool repeats_least = values[0] == values[1];
    const bool repeats_greatest = values.back() == values[values.size() - 2];
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() < 6) return std::nullopt;
    const double least = values.front();
    const double greatest = values.back();
    const double middle = (least + greatest) / 2;
    const auto is_round = [](double value) { return value != 0 && value == std::floor(value); };
    if (repeats_least && is_round(least) && (values[1] > middle || (least < -1 && values[1] >= 0))) return least;
    if (repeats_greatest && is_round(greatest) && values[values.size() - 2] < middle) return greatest;
    return std::nullopt;
  }

 private:
  explicit ColumnFacts(const ColumnReader& column) : column_(&column) {}

  [[nodiscard]] Index count(const Rows& rows, Callback<bool(std::string_view)> test) const {
    return std::count_if(rows.begin(), rows.end(), [&](const Record* row) { return test(column_->text(*row)); });
  }
  [[nodiscard]] bool all(const Rows& rows, bool (*test)(std::string_view)) const {
    return std::all_of(rows.begin(), rows.end(), [&](const Record* row) { return test(column_->text(*row)); });
  }
  [[nodiscard]] bool has_repeats() const { return !has_more_values_than(filled() - 1); }

  /// Whether the text is one such as 3+ or <0.5.
  static bool is_bound(std::string_view text) {
    return text.ends_with('+') || text.starts_with('<') || text.starts_with('>');
  }

  /// Whether numbers have half of the cells, or most of the distinct values.
  [[nodiscard]] bool has_mostly_numbers() const {
    if (2 * std::ssize(words_) <= filled()) return true;
    Index balance = 0;
    for (const std::string& text : column_->distinct(filled_, Schema::most_levels))
      balance += looks_numeric(text) || is_amount(text) ? 1 : -1;
    return balance > 0;
  }

  /// Whether a few values, words among them, are used again and again. A word that comes once is more likely a slip.
  [[nodiscard]] bool has_few_levels() const {
    constexpr Index most = 12;
    if (words_.empty() || has_more_values_than(std::min(most, filled() / 3))) return false;
    for (const std::string& word : column_->distinct(words_, most)) {
      if (!is_bound(word) && count(words_, [&](std::string_view text) { return text == word; }) < 2) return false;
    }
    return true;
  }

  /// Whether the numbers are whole, and many of the other cells are different mixtures of digits and more, as in A/5
  /// 21171.
  [[nodiscard]] bool has_codes() const {
    Rows codes;
    for (const Record* row : words_) {
      const std::string_view text = column_->text(*row);
      if (text.find_first_of("0123456789") != npos && !is_bound(text) && !text.ends_with('*')) codes.push_back(row);
    }
    return 20 * std::ssize(codes) >= filled() && column_->distinct(codes, 2).size() > 2 &&
           count(filled_, [](std::string_view text) { return is_integer_text(text); }) == filled() - std::ssize(words_);
  }

  const ColumnReader* column_;
  Rows filled_;  ///< The rows in which the cell is not missing.
  Rows words_;   ///< Those of them in which it is no number.
  bool has_blank_ = false;
  bool is_numeric_ = false;
};

}  // namespace foldwise::detail::csv
