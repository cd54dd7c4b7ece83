// Turns a file in an encoding that the user names into UTF-8.
#pragma once

#include <iconv.h>

#include <cstdint>
#include <fstream>

#include "text.hpp"

namespace tune_csv {

inline std::string read_as_utf8(const std::string& path, const std::string& encoding) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(path, ": cannot read the file");
  std::string bytes(std::istreambuf_iterator<char>(file), {});

  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail("--encoding is \"", encoding, "\", which is unknown; iconv -l lists the names");
  std::string text(4 * bytes.size(), '\0');  // No character takes more than four bytes.
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread > 0) fail(path, ": line ", 1 + std::ranges::count(text, '\n'), " is not ", encoding, " text");
  return text;
}

}  // namespace tune_csv
