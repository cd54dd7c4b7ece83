#pragma once

#include <array>
#include <cfloat>
#include <charconv>
#include <cstdlib>
#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/csv/text.hpp>

namespace foldwise::detail::csv {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The digits in `mantissa`, taken as an integer, times 10^exponent, correctly rounded. With its decimal mark gone, a
/// number means the same to `strtod` in every locale.
FOLDWISE_OUT_OF_LINE inline double round_by_strtod(std::string_view mantissa, std::int64_t exponent) {
  std::string plain;
  for (const char c : mantissa) {
    if (is_digit(c)) plain += c;
  }
  plain.append("e") += std::to_string(exponent);
  return std::strtod(plain.c_str(), nullptr);
}

/// Correctly rounds a well-formed unsigned `number`, whose first `length` characters are the mantissa.
FOLDWISE_OUT_OF_LINE inline double round_long_number(std::string_view number, std::size_t length,
                                                     std::int64_t exponent) {
#if defined(__cpp_lib_to_chars)  // libc++ does not define it
  const auto convert = [](std::string_view text, double& value) {
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
    return result.ec == std::errc{} && result.ptr == text.data() + text.size();
  };
  double value = 0;
  const std::size_t comma = number.find(',');
  if (comma == npos ? convert(number, value) : convert(std::string(number).replace(comma, 1, 1, '.'), value))
    return value;
#endif
  return round_by_strtod(number.substr(0, length), exponent);
}

/// The value of the `count` digits before `end`, or -1 if they are not all digits. It reads eight bytes, and has no
/// branch on `count`, which is from 1 to 8 and could not be predicted.
inline std::int64_t last_digits(const char* end, Index count) {
  if constexpr (std::endian::native != std::endian::little) return -1;
  std::uint64_t word = (word_at(end - 8) ^ repeated('0')) & ~std::uint64_t{0} << to_size(64 - 8 * count);
  if (((word | (word + repeated(0x80 - 10))) & repeated(0x80)) != 0) return -1;
  word = (10 * word + (word >> 8U)) & 0x00FF00FF00FF00FFU;
  word = (100 * word + (word >> 16U)) & 0x0000FFFF0000FFFFU;
  return static_cast<std::int64_t>((10'000 * word + (word >> 32U)) & 0xFFFFFFFFU);
}

/// The double nearest to a decimal number such as -1.5e3, infinite if it overflows, or NaN for any other text. It is
/// faster if the `margin` of bytes that may be read before the text is 8 or more.
inline double parse_number(std::string_view text, char mark, std::size_t margin = 0) {
  static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                     1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const char* p = text.data();
  const char* const end = p + text.size();
  const auto read_sign = [&] {
    if (p == end) return 1;
    const int minus = static_cast<int>(*p == '-');  // A branch on the sign could not be predicted.
    p += minus + static_cast<int>(*p == '+');
    return 1 - 2 * minus;
  };
  std::uint64_t integer = 0;  // This wraps around after 19 digits, and is then not used.
  const auto read_digits = [&] {
    const char* const first = p;
    for (; p != end && is_digit(*p); ++p) integer = 10 * integer + byte_of(*p) - '0';
    return p - first;
  };

  const int sign = read_sign();
  const char* const start = p;
  std::int64_t digits = read_digits();
  std::int64_t exponent = 0;
  if (p != end && *p == mark) {
    ++p;
    while (p != end && margin >= 8) {
      const Index count = std::min<Index>(end - p, 8);
      const std::int64_t value = last_digits(p + count, count);
      if (value < 0) break;
      integer = integer * static_cast<std::uint64_t>(static_cast<std::int64_t>(at(powers, count))) +
                static_cast<std::uint64_t>(value);
      exponent -= count;
      p += count;
    }
    exponent -= read_digits();
    if (exponent == 0 && mark == ',') return not_a_number;
    digits -= exponent;
  }
  if (digits == 0) return not_a_number;
  const auto length = to_size(p - start);
  if (p != end) {
    if (*p != 'e' && *p != 'E') return not_a_number;
    ++p;
    const int direction = read_sign();
    if (p == end) return not_a_number;
    std::int64_t power = 0;
    for (; p != end && is_digit(*p); ++p) power = std::min<std::int64_t>(10 * power + (*p - '0'), 1'000'000'000);
    if (p != end) return not_a_number;
    exponent += direction * power;
  }

  // Where the integer and the power of ten are both exact doubles, one operation rounds correctly (Clinger 1990).
  if (FLT_EVAL_METHOD != 0 || digits > 19 || integer > std::uint64_t{1} << 53U || std::abs(exponent) > 22)
    return sign * round_long_number({start, to_size(end - start)}, length, exponent);
  const double value = sign * static_cast<double>(static_cast<std::int64_t>(integer));
  return exponent < 0 ? value / at(powers, -exponent) : value * at(powers, exponent);
}

/// Removes the separators from digits in groups of three, such as 12,345.6. Any other text gives an empty result.
FOLDWISE_OUT_OF_LINE inline std::string ungroup(std::string_view text, char separator) {
  const auto separator_length = [&]() -> std::size_t {
    if (text.starts_with(separator)) return 1;
    if (separator != ' ') return 0;
    return text.starts_with(no_break_space) ? 2 : text.starts_with("\xE2\x80\xAF") ? 3 : 0;
  };
  std::string plain;
  const auto take = [&](std::string_view characters) {
    const std::size_t count = std::min(text.find_first_not_of(characters), text.size());
    plain += text.substr(0, count);
    text.remove_prefix(count);
    return count;
  };
  constexpr std::string_view digits = "0123456789";
  take("+-");
  if (text.starts_with('0')) return {};
  if (const std::size_t leading = take(digits); leading < 1 || leading > 3 || separator_length() == 0) return {};
  while (separator_length() > 0) {
    text.remove_prefix(separator_length());
    if (take(digits) != 3) return {};
  }
  return plain.append(text);
}

/// Whether the text is a number by some convention, which need not be the file's.
inline bool looks_numeric(std::string_view text) {
  const auto plain = [](std::string_view number) {
    return !is_nan(parse_number(number, '.')) || !is_nan(parse_number(number, ','));
  };
  return plain(text) || plain(ungroup(text, ',')) || plain(ungroup(text, '.')) || plain(ungroup(text, ' ')) ||
         plain(ungroup(text, '\''));
}

/// Whether the text can only be a number with `mark` as its decimal mark: 1,5 and 0,125, but not 1,125.
inline bool proves_mark(std::string_view text, char mark) {
  return text.find(mark) != npos && !is_nan(parse_number(text, mark)) && ungroup(text, mark).empty();
}

/// Whether the text has only digits, after an optional sign.
inline bool is_integer_text(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == npos;
}

}  // namespace foldwise::detail::csv
