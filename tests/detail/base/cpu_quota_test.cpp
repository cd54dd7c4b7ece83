#include <foldwise/detail/base/cpu_quota.hpp>

#include "support/scratch_folder.hpp"
#include "support/test.hpp"

#if defined(__linux__)

namespace cpu_quota_test {

using fw::detail::cgroup::unlimited;

/// A root folder with the files that the kernel would show.
struct System {
  support::ScratchFolder root;

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  [[nodiscard]] fw::Index cores() const { return fw::detail::cgroup::allowed_cores((root / ".").string()); }
};

TEST_CASE("In version 2, the least quota of a group and its ancestors counts, rounded up") {
  const System system;
  CHECK(system.cores() == unlimited);
  system.write("proc/self/cgroup", "0::/pods/a:b");
  system.write("proc/self/mountinfo",
               "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
               "30 20 0:26 / /control\\040groups rw shared:4 master:1 - cgroup2 cgroup2 rw,nsdelegate");
  system.write("cpu.max", "100000 100000");
  system.write("control groups/pods/other/cpu.max", "100000 100000");
  for (const char* no_limit : {"max 100000", "", "100000", "100000 0", "-1 100000", "99999999999999999999 1"}) {
    system.write("control groups/pods/a:b/cpu.max", no_limit);
    CHECK(system.cores() == unlimited);
  }
  system.write("control groups/pods/a:b/cpu.max", "400000 50000");
  CHECK(system.cores() == 8);
  system.write("control groups/pods/cpu.max", "210000 100000");
  CHECK(system.cores() == 3);
  system.write("control groups/cpu.max", "1000 100000");
  CHECK(system.cores() == 1);
  system.write("proc/self/cgroup", "0::/../outside");
  CHECK(system.cores() == unlimited);
}

TEST_CASE("In version 1, the cpu controller is found by its name, below the group that is mounted") {
  const System system;
  system.write("proc/self/cgroup", "5:cpuset:/docker/ab/set\n4:cpuacct,cpu:/docker/ab/job\n0::/");
  system.write("proc/self/mountinfo",
               "31 20 0:27 /docker/ab /set rw - cgroup cgroup rw,cpuset\n"
               "32 20 0:28 /docker/a /neighbour rw - cgroup cgroup rw,cpuacct,cpu\n"
               "33 20 0:28 /docker/ab /time rw - cgroup cgroup rw,cpuacct,cpu");
  const auto limit = [&](const std::string& group, const std::string& quota) {
    system.write(group + "/cpu.cfs_quota_us", quota);
    system.write(group + "/cpu.cfs_period_us", "100000");
  };
  for (const char* unrelated : {"set", "neighbour", "time/set"}) limit(unrelated, "100000");
  limit("time/job", "-1");
  CHECK(system.cores() == unlimited);
  limit("time", "600000");
  CHECK(system.cores() == 6);
  limit("time/job", "150000");
  CHECK(system.cores() == 2);
}

}  // namespace cpu_quota_test

#endif
