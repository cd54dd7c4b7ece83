// Run with OMP_PROC_BIND=true, and the number of cores that the process was given as the argument. The exit status says
// whether the workers got all of those cores, and the main thread stayed where OpenMP put it.

#include <omp.h>
#include <cstdio>
#include <foldwise/core/parallel.hpp>
#include <foldwise/detail/base/cores.hpp>
#include <thread>

namespace {

foldwise::Index cores_of_this_thread() {
  cpu_set_t cores = {};
  sched_getaffinity(0, sizeof(cores), &cores);
  return CPU_COUNT(&cores);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace foldwise;
  if (argc != 2 || omp_get_proc_bind() == omp_proc_bind_false) return 2;
  const Index given = std::stoi(argv[1]);
  const Index first_place = omp_get_place_num_procs(0);
  const Index threads = max_threads();

  std::atomic<Index> of_worker = 0;
  std::atomic<bool> started = false;
  detail::parallel_for(2, 2, [&](Index /*task*/, Index worker) {
    if (worker == 0) started = true;
    while (!started) std::this_thread::yield();
    if (worker == 1) of_worker = cores_of_this_thread();
    while (of_worker == 0) std::this_thread::yield();
  });
  // These workers end as early as they can.
  for (int round = 0; round < 200; ++round) detail::parallel_for(0, 4, [](Index, Index) {});

  const Index of_main = cores_of_this_thread();
  std::printf("%td cores give %td threads; a worker has %td, the main thread %td\n", given, threads, of_worker.load(),
              of_main);
  const bool counts_all = threads == std::min(given, detail::cgroup::allowed_cores(""));
  return counts_all && of_worker == given && of_main == first_place ? 0 : 1;
}
