#pragma once

#include <cerrno>
#include <cstdio>
#include <string>

#if __has_include(<unistd.h>) && !defined(_WIN32)
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/xattr.h>
#endif
#endif

// The parts of replacing a file that depend on the system. Each returns null or false, and sets errno, if it fails.
namespace foldwise::detail {

#if __has_include(<unistd.h>) && !defined(_WIN32)

/// An access control list as Linux stores it: four bytes of version, then entries of eight, each of which starts with
/// a tag and permissions as little-endian pairs of bytes. Plain permissions are the list of three entries.
struct AccessList {
  enum Tag : char { owner = 1, named_user = 2, group = 4, named_group = 8, mask = 16, others = 32 };
  static constexpr std::size_t header = 4;
  static constexpr std::size_t entry = 8;

  std::string bytes = std::string(header, '\0');

  void add(Tag tag, unsigned permissions) {
    bytes.append({tag, '\0', static_cast<char>(permissions & 7U)}).append(entry - 3, '\0');
  }

  /// The permissions that every entry with this tag grants: all of them, if there is no such entry.
  [[nodiscard]] unsigned common(Tag tag) const {
    unsigned granted = 7;
    for (std::size_t i = header; i + entry <= bytes.size(); i += entry) {
      if (bytes[i] == tag) granted &= static_cast<unsigned>(bytes[i + 2]);
    }
    return granted;
  }

  /// Takes from the entries with this tag whatever is not in `allowed`, and then adds `added`.
  void change(Tag tag, unsigned allowed, unsigned added = 0) {
    for (std::size_t i = header; i + entry <= bytes.size(); i += entry) {
      if (bytes[i] == tag) bytes[i + 2] = static_cast<char>((static_cast<unsigned>(bytes[i + 2]) & allowed) | added);
    }
  }
};

/// Gives `replacement`, which so far only its creator may open, the owner, group and permissions of `old`. Where the
/// owner or the group cannot be kept, the permissions are narrowed so that nobody gains any.
inline bool copy_access(std::FILE* old, std::FILE* replacement) {
  using enum AccessList::Tag;
  const int file = ::fileno(replacement);
  struct stat before = {};
  struct stat after = {};
  if (::fstat(::fileno(old), &before) != 0) return false;
  // Only the superuser may give a file away, and some file systems have neither owners nor permissions.
  [[maybe_unused]] const bool changed =
      ::fchown(file, before.st_uid, before.st_gid) == 0 || ::fchown(file, static_cast<uid_t>(-1), before.st_gid) == 0;
  if (::fstat(file, &after) != 0) return false;

  AccessList list;
  list.add(owner, before.st_mode >> 6U);
  list.add(group, before.st_mode >> 3U);
  list.add(others, before.st_mode);
#if defined(__linux__)
  constexpr const char* attribute = "system.posix_acl_access";
  const auto has_no_list = [] { return errno == ENODATA || errno == ENOTSUP; };
  std::string stored(1U << 16U, '\0');  // No attribute is longer.
  const ssize_t length = ::fgetxattr(::fileno(old), attribute, stored.data(), stored.size());
  if (length < 0 && !has_no_list()) return false;
  if (length > 0) list.bytes = stored.substr(0, static_cast<std::size_t>(length));
#endif

  if (after.st_gid != before.st_gid) {
    // The old group's members now count as others, and the new group's may have been under any entry before.
    const unsigned shared = list.common(group) & list.common(mask) & list.common(others);
    list.change(group, shared & list.common(named_group));
    list.change(others, shared);
  }
  if (after.st_uid != before.st_uid) {
    // The old owner now falls under some other entry. The new one has shown only that it may read and write.
    for (const auto tag : {named_user, group, named_group, others}) list.change(tag, list.common(owner));
    list.change(owner, 0, 6);
  }

#if defined(__linux__)
  if (length > 0) return ::fsetxattr(file, attribute, list.bytes.data(), list.bytes.size(), 0) == 0;
  // A list inherited from the directory goes first, because wider permissions would bring its entries into force.
  if (::fgetxattr(file, attribute, nullptr, 0) < 0 ? !has_no_list() : ::fremovexattr(file, attribute) != 0)
    return false;
#endif
  ::fchmod(file, static_cast<mode_t>(list.common(owner) << 6U | list.common(group) << 3U | list.common(others)));
  return true;
}

/// Makes a file that must not exist yet. A private one is closed to others from the start, since whoever opened it
/// before its permissions were set could go on reading it.
inline std::FILE* create_file(const std::string& path, bool is_private) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  if (descriptor < 0) return nullptr;
  std::FILE* file = ::fdopen(descriptor, "wb");
  if (file == nullptr && ::close(descriptor) == 0) ::unlink(path.c_str());
  return file;
}

inline bool sync_to_disk(std::FILE* file) {
  return ::fsync(::fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

#else

inline bool copy_access(std::FILE* /*old*/, std::FILE* /*replacement*/) { return true; }
inline std::FILE* create_file(const std::string& path, bool /*is_private*/) { return std::fopen(path.c_str(), "wbx"); }
inline bool sync_to_disk(std::FILE* /*file*/) { return true; }

#endif

}  // namespace foldwise::detail
