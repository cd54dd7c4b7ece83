#pragma once

#include <cstdio>
#include <filesystem>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/files/file_access.hpp>
#include <memory>
#include <system_error>

#if __has_include(<unistd.h>) && !defined(_WIN32)
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <foldwise/detail/files/file_access.hpp>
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

/// An error, if any, and its cause where the system's own words would not explain it.
struct WriteFailure {
  std::error_code error;
  const char* cause = nullptr;
};

/// Makes a file that must not exist yet. A private one is closed to others from the start, since whoever opened it
/// before its permissions were set could go on reading it. Returns null and sets errno if it fails.
inline std::FILE* create_file(const std::filesystem::path& path, [[maybe_unused]] bool is_private) {
#ifdef FOLDWISE_POSIX_FILES
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  if (descriptor < 0) return nullptr;
  if (std::FILE* file = ::fdopen(descriptor, "wb")) return file;
  const int cause = errno;
  ::close(descriptor);
  ::unlink(path.c_str());
  errno = cause;
  return nullptr;
#else
  return std::fopen(path.string().c_str(), "wbx");
#endif
}

/// Fills the file that will replace `old`, which may be null: with its access first, and through to the disk.
inline WriteFailure fill_replacement(std::FILE* file, [[maybe_unused]] std::FILE* old, std::string_view contents) {
#ifdef FOLDWISE_POSIX_FILES
  if (old != nullptr && !copy_access(::fileno(old), ::fileno(file)))
    return {last_error(), "its access control list cannot be given to the file that would replace it"};
  if (const std::error_code error = write_all(file, contents)) return {error};
  return {::fsync(::fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP ? std::error_code() : last_error()};
#else
  return {write_all(file, contents)};
#endif
}

/// False also where the system cannot tell.
inline bool is_mount_point([[maybe_unused]] const std::filesystem::path& path) {
#if defined(STATX_ATTR_MOUNT_ROOT) && defined(__GLIBC__)
  struct statx status = {};
  return ::statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 && (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
#else
  return false;
#endif
}

/// Writes a new file beside `target`, and renames it.
inline WriteFailure replace_file(const std::filesystem::path& target, std::string_view contents) {
  // Writing into a mounted file would work, but a failure half way would destroy the old contents.
  const WriteFailure mounted{
      std::make_error_code(std::errc::device_or_resource_busy),
      "the file is a mount point, as when it is bind-mounted by itself into a container, so it "
      "cannot be replaced and is unchanged; mount its directory instead, or write to another path"};
  // Renaming asks only the directory's permission, so ask the file's too.
  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  std::unique_ptr<std::FILE, decltype(close)> old(std::fopen(target.string().c_str(), "r+b"), close);
  if (!old && errno != ENOENT) return {last_error()};
  if (old && is_mount_point(target)) return mounted;
  for (int attempt = 0;; ++attempt) {
    const std::filesystem::path temporary = target.parent_path() / join({".foldwise-", attempt, ".tmp"});
    std::FILE* file = create_file(temporary, old != nullptr);
    if (file == nullptr && errno == EEXIST) continue;  // Another writer has this name.
    if (file == nullptr)
      return {last_error(), old ? "the file that would replace it cannot be made in its directory" : nullptr};
    WriteFailure failure = fill_replacement(file, old.get(), contents);
    failure.error = close_file(file, failure.error);
    old.reset();  // Windows does not replace a file that is open.
    if (!failure.error) std::filesystem::rename(temporary, target, failure.error);
    if (std::error_code ignored; failure.error) std::filesystem::remove(temporary, ignored);
    return failure.error == mounted.error ? mounted : failure;
  }
}

/// Replaces the file at `path` in one step: readers see the old contents or the new, and a failure changes nothing.
/// A symbolic link is followed, and nobody gains access to the file; other hard links keep the old contents. Devices
/// and pipes are simply written to. A failure throws `std::system_error`, naming `caller`, the path and the cause.
inline void write_file(std::string_view caller, const std::filesystem::path& path, std::string_view contents) {
  const std::string name = path.string();
  if (name.empty()) reject(caller, "the path is empty; it must name a file");
  if (name.find('\0') != std::string::npos)
    reject(caller, "the path has a null character after \"", name.c_str(), "\"");
  const std::filesystem::path target = follow_links(path);
  std::error_code ignored;
  const bool is_special = is_descriptor(target) || std::filesystem::is_other(target, ignored);
  const auto [error, cause] = is_special ? WriteFailure{append_to(target, contents)} : replace_file(target, contents);
  if (!error) return;
  const std::string message = join({caller, ": cannot write \"", name, "\""});
  throw std::system_error(error, cause != nullptr ? join({message, ": ", cause}) : message);
}

}  // namespace foldwise::detail

#undef FOLDWISE_POSIX_FILES
