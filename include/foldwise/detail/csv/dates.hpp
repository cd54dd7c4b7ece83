#pragma once

#include <foldwise/detail/csv/numbers.hpp>
#include <optional>

namespace foldwise::detail::csv {

/// A date as it is written, perhaps with a time of day.
struct Date {
  int year = 0;
  int month = 0;  ///< Without a day, it may be a week.
  int day = 0;
  double seconds = 0;
  /// As in 05/03/2021, `month` and `day` hold the first and the second number, and may need swapping.
  bool day_may_lead = false;
  /// As in 21/03/05 and Jan-24, what was taken for the year may be the day.
  bool year_may_be_day = false;

  /// A number that ascends with time, though not evenly.
  [[nodiscard]] double rank() const { return ((year * 64.0 + month) * 32 + day) * 100'000 + seconds; }
};

/// Reads dates such as 2024-01-31T23:59, 2024-01, 31.1.2024, 1/31/24 9:30 PM, 31-Jan-2024, Jan 31, 2024 and Jan-24.
class DateParser {
 public:
  static std::optional<Date> parse(std::string_view text) {
    DateParser parser(text);
    std::optional<Date> date = parser.read_day();
    if (!date || date->month < 1 || date->day > 31 || !parser.read_time(date->seconds)) return std::nullopt;
    return date;
  }

 private:
  /// A number of so many digits, or a month's name, which has none.
  struct Field {
    int value = -1;
    std::size_t digits = 0;

    [[nodiscard]] bool is_name() const { return value > 0 && digits == 0; }
    [[nodiscard]] bool is_short() const { return digits == 1 || digits == 2; }
    [[nodiscard]] bool is_long_year() const { return digits == 4 && value >= 1500 && value <= 2500; }
    [[nodiscard]] bool is_year() const { return digits == 2 || is_long_year(); }
    /// As in POSIX, two digits stand for 1969 to 2068.
    [[nodiscard]] int year() const { return digits == 4 ? value : value + (value < 69 ? 2000 : 1900); }
  };

  explicit DateParser(std::string_view text) : rest_(text) {}

  /// Removes and returns the longest start that has only these characters.
  std::string_view take(std::string_view characters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Field read_field() {
    if (const std::string_view digits = take("0123456789"); !digits.empty())
      return digits.size() > 4 ? Field{} : Field{static_cast<int>(parse_number(digits, '.')), digits.size()};
    const std::string word = lower_case(take("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"));
    for (int month = 1; const std::string_view name : {"january", "february", "march", "april", "may", "june", "july",
                                                       "august", "september", "october", "november", "december"}) {
      if (word.size() >= 3 && name.starts_with(word)) return {month, 0};
      ++month;
    }
    return {};
  }

  std::optional<Date> read_day() {
    const Field a = read_field();
    const std::string_view separator = take("-/. ");
    const Field b = read_field();
    if (separator.empty()) return std::nullopt;
    if (rest_.empty()) return month_of(a, b, separator);
    if (take("-/., ").empty()) return std::nullopt;
    const Field c = read_field();
    if (a.is_long_year() && (b.is_name() || (b.is_short() && b.value <= 12)) && c.is_short())
      return Date{a.value, b.value, c.value};
    if (!c.is_year()) return std::nullopt;
    if (a.is_name() && b.is_short()) return Date{c.year(), a.value, b.value};
    if (a.is_short() && b.is_name()) return Date{c.year(), b.value, a.value};
    // 1.2.10 is more likely a version.
    const bool is_version = separator == "." && c.digits == 2 && a.digits + b.digits < 4;
    if (!a.is_short() || !b.is_short() || separator == " " || is_version || a.value > 31 || b.value < 1 ||
        std::min(a.value, b.value) > 12)
      return std::nullopt;
    const bool year_may_lead = separator != "." && a.digits == 2 && b.value <= 12 && c.value <= 31;
    return Date{c.year(), a.value, b.value, 0, true, year_may_lead};
  }

  static std::optional<Date> month_of(Field a, Field b, std::string_view separator) {
    if (a.is_name() && b.is_year()) return Date{b.year(), a.value, 0, 0, false, b.value <= 31};
    if (separator != "-" && separator != "/") return std::nullopt;
    if (a.is_long_year() && (b.is_name() || (b.digits == 2 && b.value <= 53))) return Date{a.value, b.value};
    if (a.is_short() && a.value <= 12 && b.is_long_year()) return Date{b.value, a.value};
    return std::nullopt;
  }

  /// Whether the rest is empty or a time of day. A time zone after it is not applied.
  bool read_time(double& seconds) {
    if (rest_.empty()) return true;
    if (take("T_, ").empty()) return false;
    double hours = parse_number(take("0123456789"), '.');
    for (double unit : {60.0, 1.0}) {
      if (take(":").empty()) break;
      seconds += unit * parse_number(take("0123456789."), '.');
    }
    std::string suffix = lower_case(rest_.substr(std::min(rest_.find_first_of("aApP"), rest_.size())));
    std::erase_if(suffix, [](char c) { return c == '.' || c == ' '; });
    if (suffix.starts_with("am") || suffix.starts_with("pm"))
      hours = std::fmod(hours, 12) + (suffix[0] == 'p' ? 12 : 0);
    seconds += 3600 * hours;
    return seconds < 100'000;
  }

  std::string_view rest_;
};

}  // namespace foldwise::detail::csv
