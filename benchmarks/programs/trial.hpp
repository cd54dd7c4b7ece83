#pragma once

#include "data.hpp"

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace benchmarks {

/// One task on one data set. A process runs a single trial, so that none inherits another's heap or threads.
struct Trial {
  std::string task;
  std::string variant;
  std::filesystem::path solutions_file;

  /// Measures the heap during a first call, has Google Benchmark time further ones, and returns the result of one more.
  template <class Call>
  auto time(const Call& call) const {
    time_erased([&] {
      auto result = call();
      benchmark::DoNotOptimize(result);
    });
    return call();
  }

  /// Writes each alpha, followed by its column of coefficients, for compare.py to check.
  void save(const Eigen::VectorXd& alphas, const Eigen::MatrixXd& coefficients) const;
  void save(double alpha, const Eigen::VectorXd& coefficients) const;

 private:
  void time_erased(const std::function<void()>& call) const;
};

using Task = std::function<void(const Trial&, const Data&)>;
using Tasks = std::map<std::string, Task>;

/// The whole of a benchmark program: PROGRAM TASK VARIANT DATA_FOLDER SOLUTIONS_FILE [Google Benchmark's flags].
int run_program(int argc, char** argv, const Tasks& known);

}  // namespace benchmarks
