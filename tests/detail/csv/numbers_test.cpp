#include <array>
#include <charconv>
#include <cmath>
#include <foldwise/detail/csv/numbers.hpp>
#include <limits>

#include "io/csv_support.hpp"

namespace csv_numbers_test {

using namespace csv_support;
using fw::detail::csv::parse_number;

TEST_CASE("Numbers are rounded as the compiler rounds them") {
  CHECK(parse_number("0.1", '.') == 0.1);
  CHECK(parse_number("1e23", '.') == 1e23);
  CHECK(parse_number("9007199254740993", '.') == 9007199254740992.0);
  CHECK(parse_number("9007199254740993,0000000000000000001", ',') == 9007199254740994.0);
  CHECK(parse_number("18446744073709551617", '.') == 0x1p64);
  CHECK(parse_number("1.7976931348623157e308", '.') == std::numeric_limits<double>::max());
  CHECK(parse_number("4.9e-324", '.') == std::numeric_limits<double>::denorm_min());
  CHECK(parse_number("1e-99999999999999999999", '.') == 0);
  CHECK(parse_number("0." + repeat("0", 400) + "25e401", '.') == 2.5);
  CHECK(std::signbit(parse_number("-0.0", '.')));
  CHECK(fw::detail::csv::round_by_strtod("2.2250738585072011", -324) == 2.2250738585072011e-308);
}

TEST_CASE("Doubles of any size come back from their shortest text, with either mark") {
  fw::detail::Random random(1);
  Index wrong = 0;
  for (int i = 0; i < 4000; ++i) {
    const double value = i % 2 == 0 ? std::ldexp(random.symmetric(), static_cast<int>(random.below(2090)) - 1070)
                                    : static_cast<double>(random.below(100'000'000)) / 1e4;
    std::array<char, 32> buffer{};
    std::string text(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr);
    wrong += parse_number(text, '.') == value ? 0 : 1;
    std::replace(text.begin(), text.end(), '.', ',');
    const std::string with_margin = "87654321" + text;
    wrong += parse_number(std::string_view(with_margin).substr(8), ',', 8) == value ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("What is nearly a number is refused") {
  for (const std::string cell :
       {"-", ".", "e5", "1e", "1e+", "1.2.3", "1.2:", "1.2/", "--1", "0x10", "12kg", "1 2", "inf"})
    check_refused("a,b\n1,2\n3," + cell + "\n", {"line 3", "column \"b\"", "\"" + cell + "\" is not a number"});
  check_refused("a\n1e999\n", {"too large"});
}

}  // namespace csv_numbers_test
