find_package(benchmark REQUIRED)

add_library(benchmark_harness OBJECT programs/data.cpp programs/heap.cpp programs/trial.cpp)
foldwise_strict_target(benchmark_harness)
target_link_libraries(benchmark_harness PRIVATE benchmark::benchmark)

function(foldwise_benchmark target source)
  add_executable(${target} ${source})
  foldwise_strict_target(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE benchmark_harness)
endfunction()

foldwise_benchmark(benchmark_linear programs/linear.cpp)
foldwise_benchmark(benchmark_pipelines programs/pipelines.cpp)
foldwise_benchmark(benchmark_generic programs/generic.cpp)
foldwise_benchmark(benchmark_logistic programs/logistic.cpp)
foldwise_benchmark(benchmark_tables programs/tables.cpp)
foldwise_benchmark(benchmark_workflow programs/workflow.cpp)

foldwise_benchmark(benchmark_linear_o2 programs/linear.cpp HEADER_ONLY)
target_compile_options(benchmark_linear_o2 PRIVATE -O2)
foldwise_benchmark(benchmark_linear_debug programs/linear.cpp)
target_compile_options(benchmark_linear_debug PRIVATE -O0 -UNDEBUG)
set_target_properties(benchmark_linear_o2 benchmark_linear_debug PROPERTIES EXCLUDE_FROM_ALL ON)

add_executable(approximation_error programs/approximation_error.cpp)
foldwise_strict_target(approximation_error)

# compare.py times the commands that compile these files.
add_library(benchmark_compile_time OBJECT EXCLUDE_FROM_ALL
  compile_time/header.cpp compile_time/ridge_fit.cpp compile_time/narrow_ridge_fit.cpp
  compile_time/polynomial_search.cpp)
foldwise_strict_target(benchmark_compile_time HEADER_ONLY)

set(FOLDWISE_MLPACK "" CACHE PATH "A conda environment that holds mlpack and OpenBLAS")
if(FOLDWISE_MLPACK)
  add_library(benchmark_mlpack_library INTERFACE)
  target_include_directories(benchmark_mlpack_library SYSTEM INTERFACE "${FOLDWISE_MLPACK}/include")
  target_compile_definitions(benchmark_mlpack_library INTERFACE ARMA_DONT_USE_WRAPPER)
  target_compile_options(benchmark_mlpack_library INTERFACE -fopenmp)
  target_link_libraries(benchmark_mlpack_library INTERFACE "${FOLDWISE_MLPACK}/lib/libopenblas.so" -fopenmp)

  foldwise_benchmark(benchmark_mlpack peers/mlpack.cpp)
  target_link_libraries(benchmark_mlpack PRIVATE benchmark_mlpack_library)

  add_library(benchmark_mlpack_compile_time OBJECT EXCLUDE_FROM_ALL compile_time/mlpack_ridge_fit.cpp)
  target_link_libraries(benchmark_mlpack_compile_time PRIVATE benchmark_mlpack_library)
  target_compile_features(benchmark_mlpack_compile_time PRIVATE cxx_std_20)
endif()
