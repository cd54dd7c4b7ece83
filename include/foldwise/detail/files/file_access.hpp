#pragma once

#include <cerrno>
#include <string>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

#if defined(__linux__)
#include <sys/xattr.h>
#endif

// Who may use a file, on POSIX systems: its owner, its group, its permissions and, on Linux, its access control list.
namespace foldwise::detail {

/// An access control list as Linux stores it: four bytes of version, then entries of eight, each of which starts with
/// a tag and permissions as little-endian pairs of bytes. Plain permissions are the list of three entries.
class AccessList {
 public:
  enum Tag : char { owner = 1, named_user = 2, group = 4, named_group = 8, mask = 16, others = 32 };

  /// `stored` is empty for a file that has only its `mode`.
  AccessList(std::string stored, mode_t mode) : bytes_(std::move(stored)) {
    if (!bytes_.empty()) return;
    bytes_.resize(header);
    for (const auto& [tag, shift] : {std::pair{owner, 6U}, {group, 3U}, {others, 0U}})
      bytes_.append({tag, '\0', static_cast<char>(mode >> shift & 7U)}).append(entry - 3, '\0');
  }

  /// The permissions that every entry with this tag grants: all of them, if there is no such entry.
  [[nodiscard]] unsigned common(Tag tag) const {
    unsigned granted = 7;
    for (std::size_t i = header; i + entry <= bytes_.size(); i += entry) {
      if (bytes_[i] == tag) granted &= static_cast<unsigned>(bytes_[i + 2]);
    }
    return granted;
  }

  /// Takes from the entries with this tag whatever is not in `allowed`, and then adds `added`.
  void change(Tag tag, unsigned allowed, unsigned added = 0) {
    for (std::size_t i = header; i + entry <= bytes_.size(); i += entry) {
      if (bytes_[i] == tag) bytes_[i + 2] = static_cast<char>((static_cast<unsigned>(bytes_[i + 2]) & allowed) | added);
    }
  }

  /// The old group's members now count as others, and the new group's may have been under any entry before.
  void narrow_for_new_group() {
    const unsigned shared = common(group) & common(mask) & common(others);
    change(group, shared & common(named_group));
    change(others, shared);
  }

  /// The old owner now falls under some other entry. The new one has shown only that it may read and write.
  void narrow_for_new_owner() {
    for (const Tag tag : {named_user, group, named_group, others}) change(tag, common(owner));
    change(owner, 0, 6);
  }

  [[nodiscard]] bool is_plain() const { return bytes_.size() == header + 3 * entry; }
  /// Of a plain list.
  [[nodiscard]] mode_t mode() const {
    return static_cast<mode_t>(common(owner) << 6U | common(group) << 3U | common(others));
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  static constexpr std::size_t header = 4;
  static constexpr std::size_t entry = 8;

  std::string bytes_;
};

// These two return false and set errno if they fail. A file system without such lists is no failure.
#if defined(__linux__)

inline constexpr const char* access_attribute = "system.posix_acl_access";

inline bool read_stored_list(int file, std::string& stored) {
  constexpr std::size_t longest_attribute = 1U << 16U;
  stored.resize(longest_attribute);
  const ssize_t length = ::fgetxattr(file, access_attribute, stored.data(), stored.size());
  const bool is_known = length >= 0 || errno == ENODATA || errno == ENOTSUP;
  stored.resize(length > 0 ? static_cast<std::size_t>(length) : 0);
  return is_known;
}

/// A plain list removes the one that the file inherited from its directory.
inline bool store_list(int file, const AccessList& list) {
  if (!list.is_plain()) return ::fsetxattr(file, access_attribute, list.bytes().data(), list.bytes().size(), 0) == 0;
  std::string inherited;
  return read_stored_list(file, inherited) && (inherited.empty() || ::fremovexattr(file, access_attribute) == 0);
}

#else

inline bool read_stored_list(int /*file*/, std::string& /*stored*/) { return true; }
inline bool store_list(int /*file*/, const AccessList& /*list*/) { return true; }

#endif

/// Gives `replacement`, which so far only its creator may open, the access of `old`, which this process has opened for
/// reading and writing. Where the owner or the group cannot be kept, permissions are narrowed so that nobody gains any.
/// Returns false and sets errno if it fails.
inline bool copy_access(int old, int replacement) {
  struct stat before = {};
  struct stat after = {};
  std::string stored;
  if (::fstat(old, &before) != 0 || !read_stored_list(old, stored)) return false;
  // Only the superuser may give a file away, and some file systems have neither owners nor permissions.
  [[maybe_unused]] const bool changed = ::fchown(replacement, before.st_uid, before.st_gid) == 0 ||
                                        ::fchown(replacement, static_cast<uid_t>(-1), before.st_gid) == 0;
  if (::fstat(replacement, &after) != 0) return false;

  AccessList list(std::move(stored), before.st_mode);
  if (after.st_gid != before.st_gid) list.narrow_for_new_group();
  if (after.st_uid != before.st_uid) list.narrow_for_new_owner();
  // The list comes first, because wider permissions would bring the entries of an inherited one into force.
  if (!store_list(replacement, list)) return false;
  if (list.is_plain()) ::fchmod(replacement, list.mode());
  return true;
}

}  // namespace foldwise::detail
