#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <foldwise/core/errors.hpp>
#include <string>
#include <string_view>
#include <system_error>

#if __has_include(<unistd.h>) && !defined(_WIN32)
#include <sys/stat.h>
#include <unistd.h>
#define FOLDWISE_POSIX_FILES
#endif

namespace foldwise::detail {

inline std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// Whether `path` stands for something that this process has open, as /dev/fd/1 does.
inline bool is_descriptor(const std::filesystem::path& path) {
  std::error_code absent;
  const std::filesystem::path descriptors = std::filesystem::canonical("/dev/fd", absent);
  return !absent && std::filesystem::canonical(path.parent_path(), absent) == descriptors;
}

/// The end of a chain of symbolic links, which need not exist. A loop ends on a link.
inline std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int link = 0; link < most_links && !is_descriptor(path); ++link) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

inline std::error_code write_all(std::FILE* file, std::string_view contents) {
  errno = 0;
  const bool written = contents.empty() || std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return written && std::fflush(file) == 0 ? std::error_code() : last_error();
}

/// Returns the earlier `error` if there is one.
inline std::error_code close_file(std::FILE* file, std::error_code error = {}) {
  return std::fclose(file) == 0 || error ? error : last_error();
}

/// For devices, pipes and descriptors, which cannot be replaced.
inline std::error_code append_to(const std::filesystem::path& path, std::string_view contents) {
  // Opened again, these two would have a position of their own, and overwrite or overtake the program's other output.
  if (is_descriptor(path) && path.filename() == "1") return write_all(stdout, contents);
  if (is_descriptor(path) && path.filename() == "2") return write_all(stderr, contents);
  std::FILE* file = std::fopen(path.string().c_str(), "ab");
  return file == nullptr ? last_error() : close_file(file, write_all(file, contents));
}

/// Fills the file that will replace `target`: with its owner and permissions first, and through to the disk.
inline std::error_code fill_replacement(std::FILE* file, [[maybe_unused]] const std::filesystem::path& target,
                                        std::string_view contents) {
#ifdef FOLDWISE_POSIX_FILES
  const int descriptor = ::fileno(file);
  if (struct stat old = {}; ::stat(target.c_str(), &old) == 0) {
    // Only the superuser may give a file away, and some file systems have neither owners nor permissions.
    [[maybe_unused]] const bool same_group = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                             ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    ::fchmod(descriptor, old.st_mode & 0777U);
  }
  if (const std::error_code error = write_all(file, contents)) return error;
  return ::fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? std::error_code() : last_error();
#else
  return write_all(file, contents);
#endif
}

/// Writes a new file beside `target`, and renames it.
inline std::error_code replace_file(const std::filesystem::path& target, std::string_view contents) {
  // Renaming asks only the directory's permission, so ask the file's too.
  if (std::FILE* old = std::fopen(target.string().c_str(), "r+b")) {
    std::fclose(old);
  } else if (errno != ENOENT) {
    return last_error();
  }
  for (int attempt = 0;; ++attempt) {
    const std::filesystem::path temporary = target.parent_path() / join({".foldwise-", attempt, ".tmp"});
    std::FILE* file = std::fopen(temporary.string().c_str(), "wbx");
    if (file == nullptr && errno == EEXIST) continue;  // Another writer has this name.
    if (file == nullptr) return last_error();
    std::error_code error = close_file(file, fill_replacement(file, target, contents));
    if (!error) std::filesystem::rename(temporary, target, error);
    if (std::error_code ignored; error) std::filesystem::remove(temporary, ignored);
    return error;
  }
}

/// Replaces the file at `path` in one step: readers see the old contents or the new, and a failure changes nothing.
/// A symbolic link is followed and a file keeps its permissions; other hard links keep the old contents. Devices and
/// pipes are simply written to. A failure throws `std::system_error`, naming `caller`, the path and the cause.
inline void write_file(std::string_view caller, const std::filesystem::path& path, std::string_view contents) {
  const std::string name = path.string();
  if (name.empty()) reject(caller, "the path is empty; it must name a file");
  if (name.find('\0') != std::string::npos)
    reject(caller, "the path has a null character after \"", name.c_str(), "\"");
  const std::filesystem::path target = follow_links(path);
  std::error_code ignored;
  const bool is_special = is_descriptor(target) || std::filesystem::is_other(target, ignored);
  if (const std::error_code error = is_special ? append_to(target, contents) : replace_file(target, contents)) {
    throw std::system_error(error, join({caller, ": cannot write \"", name, "\""}));
  }
}

}  // namespace foldwise::detail

#undef FOLDWISE_POSIX_FILES
