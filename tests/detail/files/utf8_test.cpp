#include <foldwise/detail/files/utf8.hpp>

#include "support/test.hpp"

namespace utf8_test {

/// With ? for U+FFFD.
std::string printed(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const fw::detail::Character character = fw::detail::take_printable(text);
    result += character.code == 0xFFFD ? "?" : character.bytes;
  }
  return result;
}

// The limits are those of RFC 3629 and of XML 1.0's Char.
TEST_CASE("valid characters of every length pass unchanged") {
  const std::string text =
      "a~\t\r\n\xC2\xA0\xDF\xBF\xE0\xA0\x80\xED\x9F\xBF\xEE\x80\x80\xF0\x90\x80\x80\xF4\x8F\xBF\xBF";
  CHECK(printed(text) == text);
}

TEST_CASE("what is not UTF-8, or not allowed in XML, is replaced without harm to its neighbours") {
  for (const char* bad : {"\x01", "\x1B", "\x7F", "\xC2\x85", "\x80", "\xBF", "\xE9", "\xE2\x82", "\xC0\xBC",
                          "\xE0\x80\xBC", "\xF0\x8F\xBF\xBD", "\xED\xA0\x80", "\xEF\xBF\xBE", "\xEF\xBF\xBF",
                          "\xF4\x90\x80\x80", "\xF8\x90\x80\x80", "\xFF"}) {
    CHECK(printed(std::string("<") + bad + ">") == "<?>");
    CHECK(printed(bad) == "?");
  }
  CHECK(printed({"a\0b", 3}) == "a?b");
}

}  // namespace utf8_test
