#pragma once

#include <foldwise/detail/csv/amounts.hpp>
#include <foldwise/detail/csv/numbers.hpp>

// How a file writes its numbers and its missing values.

namespace foldwise::detail::csv {

struct Notation {
  /// The decimal mark is 0 if the file does not show it. A cell is then read only if its own mark is unambiguous.
  char decimal = 0;
  char thousands = 0;
  bool is_decimal_given = false;

  /// The result is not finite unless the text is a number in this notation.
  [[nodiscard]] double number(std::string_view text) const {
    const std::string plain = thousands != 0 ? ungroup(text, thousands) : std::string();
    if (!plain.empty()) text = plain;
    if (decimal != 0) return parse_number(text, decimal);
    const char mark = text.find(',') != npos ? ',' : '.';
    return ungroup(text, mark).empty() ? parse_number(text, mark) : not_a_number;
  }

  /// As `number`, but an amount needs no option for thousands separators where they cannot be decimal marks.
  [[nodiscard]] double number(const Amount& amount) const {
    const std::size_t last = amount.number.find_last_of(".,");
    if (thousands != 0 || last == npos) return number(amount.number);
    const char mark = amount.number[last];
    const char other = mark == '.' ? ',' : '.';
    if (amount.number.find(other) != npos && !(is_decimal_given && decimal != mark))
      return Notation{mark, other}.number(amount.number);
    if (ungroup(amount.number, mark).empty() || amount.unit.empty() || amount.unit == "%") return number(amount.number);
    // Money seldom has three decimals, so another column's decimal mark does not settle $1,250 or 1.250 EUR.
    if (amount.groups_by_commas() && decimal != ',') return Notation{'.', ','}.number(amount.number);
    return is_decimal_given ? number(amount.number) : not_a_number;
  }

  /// Explains why `number(text)` is not finite.
  [[nodiscard]] const char* complaint(std::string_view text) const {
    if (is_infinite(number(text))) return " is too large for a double";
    if (!looks_numeric(text)) return " is not a number";
    if (proves_mark(text, '.') || proves_mark(text, ','))
      return " has a different decimal mark from the file's; correct it, or set CsvOptions::decimal";
    if (is_decimal_given || (is_nan(parse_number(text, '.')) && is_nan(parse_number(text, ','))))
      return " has thousands separators; set CsvOptions::thousands";
    return " is ambiguous: it has a decimal mark or a thousands separator; set CsvOptions::decimal or ::thousands";
  }
};

/// The marks of a missing cell. One that is a number matches that number however it is written.
class Markers {
 public:
  Markers() = default;
  Markers(const std::vector<std::string>& texts, const Notation& notation, const Markers& inherited = Markers())
      : Markers(inherited) {
    for (const std::string& text : texts) {
      const std::string& marker = texts_.emplace_back(trim(text));
      const double value = value_of(marker, notation);
      if (is_finite(value)) values_.push_back(value);
    }
  }

  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  [[nodiscard]] bool has_numbers() const { return !values_.empty(); }

  [[nodiscard]] bool match(std::string_view cell, const Notation& notation) const {
    return std::find(texts_.begin(), texts_.end(), cell) != texts_.end() ||
           (has_numbers() && std::find(values_.begin(), values_.end(), value_of(cell, notation)) != values_.end());
  }

  [[nodiscard]] bool is_missing(std::string_view cell, const Notation& notation) const {
    return cell.empty() || match(cell, notation);
  }

 private:
  /// A marker may come from a file with the other decimal mark.
  static double value_of(std::string_view text, const Notation& notation) {
    const double value = notation.number(text);
    return is_nan(value) ? Notation{}.number(text) : value;
  }

  std::vector<std::string> texts_;
  std::vector<double> values_;
};

}  // namespace foldwise::detail::csv
