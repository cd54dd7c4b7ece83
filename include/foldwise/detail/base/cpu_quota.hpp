#pragma once

#include <charconv>
#include <cstdio>
#include <foldwise/core/types.hpp>
#include <limits>
#include <string>
#include <string_view>

// The processor time that Linux's control groups allow this process. That is how a container is limited, and the
// affinity mask does not show it. The files are read without streams or <filesystem>, which are slow to compile.
namespace foldwise::detail::cgroup {

inline constexpr Index unlimited = std::numeric_limits<Index>::max();

/// A file that cannot be read counts as empty.
inline std::string contents_of(const std::string& path) {
  std::string text;
  if (std::FILE* file = std::fopen(path.c_str(), "re")) {
    for (int byte = std::fgetc(file); byte != EOF; byte = std::fgetc(file)) text += static_cast<char>(byte);
    std::fclose(file);
  }
  return text;
}

/// Removes the first field and its separator from `text`, and returns the field.
inline std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

/// Anything that does not start with a number, such as "max", gives 0.
inline Index number_in(std::string_view text, int base = 10) {
  Index number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

/// The table of mounts writes a space or a backslash in a path as a backslash and three octal digits.
inline std::string unescaped(std::string_view path) {
  std::string plain(take_field(path, '\\'));
  while (path.size() >= 3) {
    plain += static_cast<char>(number_in(path.substr(0, 3), 8));
    path.remove_prefix(3);
    plain += take_field(path, '\\');
  }
  return plain;
}

inline bool lists_cpu(std::string_view controllers) {
  while (!controllers.empty()) {
    if (take_field(controllers, ',') == "cpu") return true;
  }
  return false;
}

/// The quota of the one group at `folder`, in cores and rounded up. Version 2 has one file for what version 1 has two.
inline Index cores_of_group(const std::string& folder, bool is_version_2) {
  const std::string both =
      is_version_2 ? contents_of(folder + "/cpu.max")
                   : contents_of(folder + "/cpu.cfs_quota_us") + ' ' + contents_of(folder + "/cpu.cfs_period_us");
  std::string_view rest = both;
  const Index quota = number_in(take_field(rest, ' '));
  const Index period = number_in(rest);
  return quota > 0 && period > 0 ? 1 + (quota - 1) / period : unlimited;
}

/// The least quota of `group` and of its ancestors, as far as `mount`, a line of the table of mounts, shows them.
inline Index cores_in_mount(const std::string& root, std::string_view mount, std::string_view group,
                            bool is_version_2) {
  for (int skipped = 0; skipped < 3; ++skipped) take_field(mount, ' ');
  const std::string_view top = take_field(mount, ' ');
  const std::string_view mount_point = take_field(mount, ' ');
  while (!mount.empty() && take_field(mount, ' ') != "-") continue;
  if (take_field(mount, ' ') != (is_version_2 ? "cgroup2" : "cgroup")) return unlimited;
  take_field(mount, ' ');
  if (!is_version_2 && !lists_cpu(mount)) return unlimited;

  // A container often mounts its own group as the top. A path that goes up is of a group outside the namespace.
  const std::string path = std::string(group) + '/';
  const std::string prefix = top == "/" ? "/" : unescaped(top) + '/';
  if (!path.starts_with(prefix) || path.find("/../", prefix.size() - 1) != std::string::npos) return unlimited;
  std::string folder = root + unescaped(mount_point);
  Index cores = cores_of_group(folder, is_version_2);
  for (std::string_view below = std::string_view(path).substr(prefix.size()); !below.empty();) {
    folder.append("/").append(take_field(below, '/'));
    cores = std::min(cores, cores_of_group(folder, is_version_2));
  }
  return cores;
}

/// The number of cores that the quotas let this process keep busy, or `unlimited`. `root` goes before every path that
/// is read, and is empty for the running system.
FOLDWISE_OUT_OF_LINE inline Index allowed_cores(const std::string& root) {
  const std::string memberships = contents_of(root + "/proc/self/cgroup");
  const std::string mounts = contents_of(root + "/proc/self/mountinfo");
  Index cores = unlimited;
  for (std::string_view lines = memberships; !lines.empty();) {
    std::string_view group = take_field(lines, '\n');
    const bool is_version_2 = take_field(group, ':') == "0";
    if (const std::string_view controllers = take_field(group, ':'); !is_version_2 && !lists_cpu(controllers)) continue;
    for (std::string_view table = mounts; !table.empty();)
      cores = std::min(cores, cores_in_mount(root, take_field(table, '\n'), group, is_version_2));
  }
  return cores;
}

}  // namespace foldwise::detail::cgroup
