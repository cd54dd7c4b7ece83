#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace foldwise {

/// Bad input. The message names the function, the argument, the place and the value.
class InvalidArgument : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A solver could not certify its answer.
class ConvergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// A number as text, whatever the locale.
inline std::string to_text(double value, int digits = 6) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> buffer{};
  const auto result =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, digits);
  return {buffer.data(), result.ptr};
}

/// One piece of a message: text or a number.
struct Phrase {
  Phrase(const char* words) : text(words) {}
  Phrase(std::string_view words) : text(words) {}
  Phrase(std::string words) : text(std::move(words)) {}
  Phrase(double value) : text(to_text(value)) {}
  template <std::integral Integer>
  Phrase(Integer value) : text(std::to_string(value)) {}

  std::string text;
};

inline std::string join(std::initializer_list<Phrase> phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) text += phrase.text;
  return text;
}

/// Throws `InvalidArgument` on behalf of the public function `caller`.
template <class... Pieces>
[[noreturn]] void reject(std::string_view caller, const Pieces&... pieces) {
  throw InvalidArgument(join({caller, ": ", pieces...}));
}

}  // namespace detail
}  // namespace foldwise
