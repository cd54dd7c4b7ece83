#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <foldwise/core/compiler.hpp>
#include <foldwise/core/floating_point.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace foldwise {

/// Bad input. The message names the function, the argument, the place and the value.
class InvalidArgument : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The training rows of a classifier have only one class. A cross-validation leaves such a fold out for all candidates.
class TooFewClasses : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

/// A solver could not certify its answer.
class ConvergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// A number as text, whatever the locale.
FOLDWISE_OUT_OF_LINE inline std::string to_text(double value, int digits = 6) {
  if (is_nan(value)) return "nan";
  std::array<char, 32> buffer{};
  const auto result =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, digits);
  return {buffer.data(), result.ptr};
}

/// Short text that reads back as the same number.
inline std::string to_exact_text(double value) {
  if (value == std::floor(value) && std::abs(value) < 1e15) return to_text(value, 15);  // 100000, not 1e+05
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

/// One piece of a message: borrowed text, or a number.
class Phrase {
 public:
  Phrase(const char* words) : words_(words) {}
  Phrase(std::string_view words) : words_(words) {}
  Phrase(const std::string& words) : words_(words) {}
  Phrase(double value) : number_(value), digits_(6) {}
  template <std::integral Integer>
  Phrase(Integer value) : number_(static_cast<double>(value)), digits_(17) {}

  [[nodiscard]] std::string text() const { return digits_ > 0 ? to_text(number_, digits_) : std::string(words_); }

 private:
  std::string_view words_;
  double number_ = 0;
  int digits_ = 0;
};

FOLDWISE_OUT_OF_LINE inline std::string join(std::initializer_list<Phrase> phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) text += phrase.text();
  return text;
}

[[noreturn]] FOLDWISE_OUT_OF_LINE inline void throw_invalid(std::initializer_list<Phrase> phrases) {
  throw InvalidArgument(join(phrases));
}

/// Throws `InvalidArgument` on behalf of the public function `caller`.
template <class... Pieces>
[[noreturn]] void reject(std::string_view caller, const Pieces&... pieces) {
  throw_invalid({caller, ": ", pieces...});
}

}  // namespace detail
}  // namespace foldwise
