#pragma once

#include <concepts>
#include <foldwise/core/types.hpp>
#include <string>
#include <string_view>

namespace foldwise::detail {

/// A number as text, whatever the locale.
std::string to_text(double value, int digits = 6);

/// Short text that reads back as the same number.
std::string to_exact_text(double value);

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

std::string join(std::initializer_list<Phrase> phrases);
[[noreturn]] void throw_invalid(std::initializer_list<Phrase> phrases);

/// Throws `InvalidArgument` on behalf of the public function `caller`.
template <class... Pieces>
[[noreturn]] void reject(std::string_view caller, const Pieces&... pieces) {
  throw_invalid({caller, ": ", pieces...});
}

using TextRow = std::vector<std::string>;

/// Sets rows of cells in columns. The first `left_aligned` columns are flush left and the others flush right; a row
/// with more cells than the first row runs on with the rest as remarks.
std::string format_table(const std::vector<TextRow>& rows, std::size_t left_aligned = 0);

std::vector<std::string> numbered_names(Index count);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/messages.ipp>
#endif
