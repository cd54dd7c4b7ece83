#include <array>
#include <charconv>
#include <foldwise/core/errors.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY std::string to_text(double value, int digits) {
  if (is_nan(value)) return "nan";
  std::array<char, 32> buffer{};
  const auto result =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, digits);
  return {buffer.data(), result.ptr};
}

FOLDWISE_ENTRY std::string to_exact_text(double value) {
  if (value == std::floor(value) && std::abs(value) < 1e15) return to_text(value, 15);  // 100000, not 1e+05
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

FOLDWISE_ENTRY std::string join(std::initializer_list<Phrase> phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) text += phrase.text();
  return text;
}

FOLDWISE_ENTRY void throw_invalid(std::initializer_list<Phrase> phrases) { throw InvalidArgument(join(phrases)); }

FOLDWISE_ENTRY std::string format_table(const std::vector<TextRow>& rows, std::size_t left_aligned) {
  const auto characters = [](const std::string& utf8) {
    return to_size(std::count_if(utf8.begin(), utf8.end(),
                                 [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
  };
  std::vector<std::size_t> widths(rows.front().size(), 0);
  for (const TextRow& row : rows) {
    for (std::size_t j = 0; j < std::min(widths.size(), row.size()); ++j)
      widths[j] = std::max(widths[j], characters(row[j]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(j < widths.size() ? widths[j] - characters(row[j]) : 0, ' ');
      text += j > 0 ? "  " : "";
      text += j < left_aligned ? row[j] + padding : padding + row[j];
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

FOLDWISE_ENTRY std::vector<std::string> numbered_names(Index count) {
  std::vector<std::string> names;
  names.reserve(to_size(count));
  for (Index j = 0; j < count; ++j) names.push_back(join({"x", j}));
  return names;
}

}  // namespace foldwise::detail
