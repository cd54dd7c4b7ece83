#include <foldwise/detail/files/file_access.hpp>
#include <foldwise/detail/files/write_file.hpp>

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

#if defined(__linux__)

#include <grp.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/mount.h>
#include <sys/wait.h>

namespace file_access_test {

using support::ScratchFolder;
namespace fs = std::filesystem;

constexpr unsigned owner = 61001;
constexpr unsigned writer = 61002;
constexpr unsigned stranger = 61003;
constexpr unsigned team = 61004;
constexpr int cannot_be_set_up = 77;

void save(const fs::path& path, std::string_view contents) { fw::detail::write_file("save", path, contents); }

/// The attribute of a list in which one user and one group are named, made from the kernel's own declarations.
std::string list_of(unsigned user, std::array<int, 6> permissions) {
  const std::array tags{ACL_USER_OBJ, ACL_USER, ACL_GROUP_OBJ, ACL_GROUP, ACL_MASK, ACL_OTHER};
  const posix_acl_xattr_header header{htole32(POSIX_ACL_XATTR_VERSION)};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof(header));
  for (std::size_t i = 0; i < tags.size(); ++i) {
    const unsigned id = tags[i] == ACL_USER ? user : tags[i] == ACL_GROUP ? stranger : ~0U;
    const posix_acl_xattr_entry entry{htole16(static_cast<std::uint16_t>(tags[i])),
                                      htole16(static_cast<std::uint16_t>(permissions[i])), htole32(id)};
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof(entry));
  }
  return bytes;
}

bool set_list(const fs::path& path, const std::string& list, const char* name = "system.posix_acl_access") {
  return setxattr(path.c_str(), name, list.data(), list.size(), 0) == 0;
}

std::string list_at(const fs::path& path) {
  std::array<char, 200> bytes{};
  const ssize_t length = getxattr(path.c_str(), "system.posix_acl_access", bytes.data(), bytes.size());
  return {bytes.data(), length > 0 ? static_cast<std::size_t>(length) : 0};
}

int mode_at(const fs::path& path) { return static_cast<int>(fs::status(path).permissions()); }

/// What `call` returns in a process of its own, which may change its identity or its mounts.
int in_child(const ScratchFolder& folder, fw::detail::Callback<int()> call) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      _exit(chdir((folder / ".").c_str()) == 0 ? call() : 1);
    } catch (...) {
      _exit(1);
    }
  }
  int status = -1;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_CASE("A replaced file keeps its access control list, and does not inherit its directory's") {
  const ScratchFolder folder;
  for (const char* name : {"listed", "plain"}) save(folder / name, "old");
  fs::permissions(folder / "plain", fs::perms{0640});
  const std::string list = list_of(writer, {6, 6, 0, 4, 6, 0});
  if (!set_list(folder / "listed", list)) {
    WARN("This file system has no access control lists.");
    return;
  }
  const std::string inherited = list_of(stranger, {6, 6, 4, 4, 6, 4});
  REQUIRE(set_list(folder / ".", inherited, "system.posix_acl_default"));

  for (const char* name : {"listed", "plain", "new"}) save(folder / name, "new");
  CHECK(list_at(folder / "listed") == list);
  CHECK(list_at(folder / "plain").empty());
  CHECK(mode_at(folder / "plain") == 0640);
  CHECK(list_at(folder / "new") == inherited);

  std::fclose(fw::detail::create_file(folder / "replacement", true));
  CHECK(mode_at(folder / "replacement") == 0600);
}

TEST_CASE("Nobody gains access where the owner or the group cannot be kept") {
  const ScratchFolder folder;
  const fs::path file = folder / "file";
  fs::permissions(folder / ".", fs::perms::all);
  save(file, "old");
  if (geteuid() != 0 || chown(file.c_str(), owner, owner) != 0) {
    WARN("Only the superuser can be several users.");
    return;
  }
  const auto replaced_by = [&](unsigned user, gid_t also_in, int mode, const std::string& list = "") {
    REQUIRE(chown(file.c_str(), owner, team) == 0);
    fs::permissions(file, static_cast<fs::perms>(mode));
    if (!list.empty() && !set_list(file, list)) return -1;
    const int status = in_child(folder, [&] {
      if (setgroups(1, &also_in) != 0 || setgid(user) != 0 || setuid(user) != 0) return 1;
      save("file", "new");
      return 0;
    });
    CHECK(status == 0);
    return mode_at(file);
  };
  CHECK(replaced_by(owner, team, 0660) == 0660);
  CHECK(replaced_by(writer, team, 0660) == 0660);
  CHECK(replaced_by(writer, team, 0760) == 0660);
  CHECK(replaced_by(writer, team, 0460) == 0640);
  CHECK(replaced_by(owner, owner, 0660) == 0600);
  CHECK(replaced_by(owner, owner, 0664) == 0644);
  CHECK(replaced_by(owner, owner, 0604) == 0600);  // The old group was shut out, and now counts as others.
  // The new group may share members with the named one, which is shut out.
  if (replaced_by(writer, writer, 0600, list_of(writer, {6, 6, 6, 0, 6, 4})) >= 0)
    CHECK(list_at(file) == list_of(writer, {6, 6, 0, 0, 6, 4}));
}

TEST_CASE("A file that is mounted by itself is refused with the cause, and stays whole") {
  const ScratchFolder folder;
  save(folder / "source", "old");
  save(folder / "mounted", "");
  const int status = in_child(folder, [] {
    if (unshare(CLONE_NEWNS) != 0 || mount("none", "/", "none", MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("source", "mounted", "none", MS_BIND, nullptr) != 0) {
      return cannot_be_set_up;
    }
    const std::string message = support::thrown_message<std::system_error>([] { save("mounted", "new"); });
    return message.find("\"mounted\": the file is a mount point") != std::string::npos ? 0 : 1;
  });
  if (status == cannot_be_set_up) {
    WARN("This process may not mount files.");
    return;
  }
  CHECK(status == 0);
  CHECK(folder.read("source") == "old");
  CHECK(folder.entries() == 2);
}

}  // namespace file_access_test

#endif
