#pragma once

#include <foldwise/detail/csv/numbers.hpp>
#include <optional>

namespace foldwise::detail::csv {

/// A number that is written with a currency or percent sign, or with a minus that `parse_number` does not know.
struct Amount {
  std::string number;  ///< Without the unit, and with a plain minus.
  std::string_view unit;

  /// Whether the unit is one whose amounts group their thousands by commas wherever they are written with a point.
  [[nodiscard]] bool groups_by_commas() const { return unit == "$" || unit == "US$" || unit == "\xC2\xA3"; }
};

/// The length of the unit that starts the text, or 0.
inline std::size_t unit_length(std::string_view text) {
  for (const std::string_view unit : {"%", "$", "US$", "R$", "A$", "C$", "\xC2\xA2", "\xC2\xA3", "\xC2\xA5", "USD",
                                      "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "INR", "kr"}) {
    if (text.starts_with(unit)) return unit.size();
  }
  // Unicode's currency symbols run from U+20A0 on, with the euro among them.
  return text.size() >= 3 && text.starts_with("\xE2\x82") && byte_of(text[2]) >= 0xA0 ? 3 : 0;
}

/// Takes apart such texts as -$20, $-20, (5 EUR), (9.00) and 7.5%. A plain number gives nothing. The unit borrows
/// `text`.
inline std::optional<Amount> split_amount(std::string_view text) {
  if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) return std::nullopt;
  Amount amount;
  const auto take_minus = [&] {
    if (!amount.number.empty()) return;
    const bool is_bracketed = text.starts_with('(') && text.ends_with(')');
    const std::size_t length = is_bracketed || text.starts_with('-') ? 1 : text.starts_with("\xE2\x88\x92") ? 3 : 0;
    if (length == 0) return;
    text = trim(text.substr(length, text.size() - (is_bracketed ? 2 : length)));
    amount.number = "-";
  };
  const bool has_plain_minus = text.starts_with('-');
  take_minus();
  const bool has_sign_first = !amount.number.empty();
  if (!has_sign_first && text.starts_with('+')) text.remove_prefix(1);
  amount.unit = text.substr(0, unit_length(text));
  text = trim(text.substr(amount.unit.size()));
  for (std::size_t length = std::min<std::size_t>(3, text.size()); length > 0 && amount.unit.empty(); --length) {
    if (unit_length(text.substr(text.size() - length)) != length) continue;
    amount.unit = text.substr(text.size() - length);
    text = trim(text.substr(0, text.size() - length));
  }
  take_minus();
  if (!amount.unit.empty() && amount.number == "-" && text.empty()) return Amount{"0", amount.unit};  // Excel's "$ -"
  const bool is_plain = amount.unit.empty() && (has_plain_minus || !has_sign_first);
  amount.number += text;
  if (is_plain || !looks_numeric(amount.number)) return std::nullopt;
  return amount;
}

inline bool is_amount(std::string_view text) { return split_amount(text).has_value(); }

}  // namespace foldwise::detail::csv
