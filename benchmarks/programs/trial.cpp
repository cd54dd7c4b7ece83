#include "trial.hpp"

#include "heap.hpp"

#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

namespace benchmarks {

void Trial::time_erased(const std::function<void()>& call) const {
  const auto heap = peak_heap_bytes(call);
  const auto loop = [&](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      call();
    }
    if (heap) {
      state.counters["peak_heap_bytes"] = static_cast<double>(*heap);
    }
  };
  benchmark::RegisterBenchmark(task.c_str(), loop)->UseRealTime()->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
}

void Trial::save(const Eigen::VectorXd& alphas, const Eigen::MatrixXd& coefficients) const {
  Eigen::MatrixXd solutions(1 + coefficients.rows(), alphas.size());
  solutions << alphas.transpose(), coefficients;
  const std::streamsize bytes = solutions.size() * std::streamsize{sizeof(double)};
  if (!std::ofstream(solutions_file, std::ios::binary).write(reinterpret_cast<const char*>(solutions.data()), bytes)) {
    throw std::runtime_error("cannot write " + solutions_file.string());
  }
}

void Trial::save(double alpha, const Eigen::VectorXd& coefficients) const {
  save(Eigen::VectorXd::Constant(1, alpha), coefficients);
}

int run_program(int argc, char** argv, const Tasks& known) {
  benchmark::Initialize(&argc, argv);
  if (argc != 5 || !known.contains(argv[1])) {
    std::cerr << "Usage: " << argv[0] << " TASK default|one_thread|avx2 DATA_FOLDER SOLUTIONS_FILE\nTasks:\n";
    for (const auto& [name, task] : known) {
      std::cerr << "  " << name << '\n';
    }
    return 2;
  }
  try {
    known.at(argv[1])(Trial{argv[1], argv[2], argv[4]}, read_data(argv[3]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace benchmarks
