#include <foldwise/detail/base/cores.hpp>

#include "support/test.hpp"

#if defined(__linux__)

namespace cores_test {

TEST_CASE("The cores are the main thread's, also when a pinned thread asks", "[threads]") {
  cpu_set_t original;
  REQUIRE(sched_getaffinity(0, sizeof(original), &original) == 0);
  cpu_set_t one = {};
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);

  fw::Index from_pinned = 0;
  std::thread([&] {
    sched_setaffinity(0, sizeof(one), &one);
    from_pinned = fw::detail::Cores().count();
  }).join();
  CHECK(from_pinned == std::min<fw::Index>(CPU_COUNT(&original), fw::detail::cgroup::allowed_cores("")));

  REQUIRE(sched_setaffinity(0, sizeof(one), &one) == 0);
  CHECK(fw::detail::Cores().count() == 1);
  sched_setaffinity(0, sizeof(original), &original);
}

}  // namespace cores_test

#endif
