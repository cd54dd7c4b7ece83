#include <foldwise/detail/files/file.hpp>
#include <foldwise/detail/files/file_access.hpp>
#include <foldwise/detail/files/write_file.hpp>

namespace foldwise::detail {

/// Whether `path` names one of this process's descriptors, as /dev/fd/1 does. A file behind it must not be replaced,
/// because the process's other output would go on into the old file and be lost.
inline bool is_descriptor(const std::filesystem::path& path) {
  std::error_code absent;
  const std::filesystem::path descriptors = std::filesystem::canonical("/dev/fd", absent);
  return !absent && std::filesystem::canonical(path.parent_path(), absent) == descriptors;
}

/// Follows symbolic links to their target, which need not exist. If they form a loop, the result is one of them.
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

inline bool write_all(std::FILE* file, std::string_view contents) {
  errno = 0;
  const bool written = contents.empty() || std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return written && std::fflush(file) == 0;
}

/// Writes to a device, a pipe or a descriptor. Returns false and sets errno if it fails.
inline bool append_to(const std::filesystem::path& path, std::string_view contents) {
  // Opened again, these two would have a position of their own, and overwrite or overtake the program's other output.
  if (is_descriptor(path) && path.filename() == "1") return write_all(stdout, contents);
  if (is_descriptor(path) && path.filename() == "2") return write_all(stderr, contents);
  const OpenFile file(std::fopen(path.string().c_str(), "ab"));
  return file && write_all(file.get(), contents);
}

FOLDWISE_ENTRY void write_file(std::string_view caller, const std::filesystem::path& path, std::string_view contents) {
  check_path(caller, path.string());
  const auto fail = [&](std::error_code error, const char* cause = "") {
    throw std::system_error(error, join({caller, ": cannot write \"", path.string(), "\"", cause}));
  };
  const std::filesystem::path target = follow_links(path);
  std::error_code ignored;
  if (is_descriptor(target) || std::filesystem::is_other(target, ignored)) {
    if (!append_to(target, contents)) fail(last_error());
    return;
  }

  // Renaming needs only the directory's permission, so the old file is opened to check its own.
  OpenFile old(std::fopen(target.string().c_str(), "r+b"));
  if (!old && errno != ENOENT) fail(last_error());
  std::filesystem::path temporary;
  OpenFile file;
  for (int attempt = 0; !file; ++attempt) {  // Other writers may hold the first few names.
    temporary = target.parent_path() / join({".foldwise-", attempt, ".tmp"});
    file.reset(create_file(temporary.string(), old != nullptr));
    if (!file && errno != EEXIST)
      fail(last_error(), old ? ": the file that would replace it cannot be made in its directory" : "");
  }

  const bool has_access = !old || copy_access(old.get(), file.get());
  const bool is_written =
      has_access && write_all(file.get(), contents) && sync_to_disk(file.get()) && std::fclose(file.release()) == 0;
  std::error_code error = is_written ? std::error_code() : last_error();
  file.reset();  // Windows neither removes nor replaces a file that is open.
  old.reset();
  if (!error) std::filesystem::rename(temporary, target, error);
  if (!error) return;
  std::filesystem::remove(temporary, ignored);
  if (error == std::errc::device_or_resource_busy) {
    fail(error,
         ": the file is a mount point, as when it is bind-mounted by itself into a container, so it cannot be "
         "replaced and is unchanged; mount its directory instead, or write to another path");
  }
  fail(error, has_access ? "" : ": its access control list cannot be given to the file that would replace it");
}

}  // namespace foldwise::detail
