#pragma once

#include <cerrno>
#include <cstdio>
#include <foldwise/detail/base/messages.hpp>
#include <memory>
#include <system_error>

namespace foldwise::detail {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

inline std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

inline void check_path(std::string_view caller, const std::string& path) {
  if (path.empty()) reject(caller, "the path is empty; it must name a file");
  if (path.find('\0') != std::string::npos)
    reject(caller, "the path has a null character after \"", path.c_str(), "\"");
}

}  // namespace foldwise::detail
