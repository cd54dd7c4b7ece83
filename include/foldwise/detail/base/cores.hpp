#pragma once

#include <foldwise/detail/base/cpu_quota.hpp>
#include <foldwise/detail/base/numbers.hpp>
#include <thread>

#if defined(__linux__)
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#endif

// The cores that this process may use, which need not be those of the calling thread.
namespace foldwise::detail {

inline Index hardware_cores() { return std::max<Index>(1, std::thread::hardware_concurrency()); }

#if defined(__linux__) && defined(CPU_COUNT)

namespace openmp {

// These are null unless the program has an OpenMP runtime. As weak references they need nothing to be linked, and
// neither conflict with omp.h nor weaken the program's own calls.
static int binding() __attribute__((weakref("omp_get_proc_bind")));
static int given_cores() __attribute__((weakref("omp_get_num_procs")));
static int place_count() __attribute__((weakref("omp_get_num_places")));
static int place_size(int place) __attribute__((weakref("omp_get_place_num_procs")));
static void list_place(int place, int* cores) __attribute__((weakref("omp_get_place_proc_ids")));

/// The cores to which OpenMP binds its threads. Both sets are empty if it does not bind them.
struct Places {
  cpu_set_t first = {};
  cpu_set_t all = {};
};

inline Places read_places() {
  // Asking for the places would start a runtime that the program may never use, so the binding comes first.
  if (!binding || !given_cores || !place_count || !place_size || !list_place || binding() == 0) return {};
  Places places;
  for (int place = 0; place < place_count(); ++place) {
    std::vector<int> cores(to_size(place_size(place)));
    list_place(place, cores.data());
    for (const int core : cores) CPU_SET(to_size(core), &places.all);
    if (place == 0) places.first = places.all;
  }
  // GOMP_CPU_AFFINITY can name cores that taskset withheld.
  return CPU_COUNT(&places.all) <= given_cores() ? places : Places{};
}

}  // namespace openmp

/// The cores of the main thread and of the calling one, as they are when this is made.
class Cores {
 public:
  FOLDWISE_OUT_OF_LINE Cores() {
    static const openmp::Places places = openmp::read_places();
    if (sched_getaffinity(0, sizeof(own_), &own_) != 0) return;
    if (sched_getaffinity(getpid(), sizeof(all_), &all_) != 0) all_ = own_;
    // OpenMP confines the main thread to its first place, and its places are what the process had before. Any other
    // mask was set on purpose, and stands.
    if (CPU_EQUAL(&all_, &places.first)) all_ = places.all;
    CPU_OR(&all_, &all_, &own_);
  }

  /// How many of them the process can keep busy. Its quota is read once.
  [[nodiscard]] Index count() const {
    static const Index quota = cgroup::allowed_cores("");
    const Index in_mask = CPU_COUNT(&all_);
    return std::min(quota, in_mask > 0 ? in_mask : hardware_cores());
  }

  /// Lets a thread that the caller has started run on all of them. The thread must not have ended, since the C library
  /// would then change the caller's mask instead. A failure costs only speed.
  void share_with([[maybe_unused]] std::thread& thread) const {
#if !defined(__ANDROID__)
    if (!CPU_EQUAL(&all_, &own_)) pthread_setaffinity_np(thread.native_handle(), sizeof(all_), &all_);
#endif
  }

 private:
  cpu_set_t own_ = {};
  cpu_set_t all_ = {};
};

#else

/// Elsewhere, every thread is taken to have all of the machine's cores.
struct Cores {
  [[nodiscard]] Index count() const { return hardware_cores(); }
  void share_with(std::thread& /*thread*/) const {}
};

#endif

}  // namespace foldwise::detail
