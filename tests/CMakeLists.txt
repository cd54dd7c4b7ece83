set(FOLDWISE_REFERENCE_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "The data of the [reference] tests")
set(FOLDWISE_TEST_TAG "" CACHE STRING "Build and run only the tests with this tag, such as [threads]")
set(FOLDWISE_SKIPPED_TAG "" CACHE STRING "Do not run the tests with this tag, such as [large]")
option(FOLDWISE_SINGLE_TEST_UNIT "Compile the tests as one unit: less work in all, but on one core" OFF)
option(FOLDWISE_TEST_PACKAGING "Add the slow tests that run the compiler: rejected code and consumers" OFF)
option(FOLDWISE_TEST_HEADER_ONLY "Build the Catch2 tests without foldwise::compiled" OFF)

# Catch2, which is missing here only if the tests were asked for by name

if(NOT Catch2_FOUND)
  include(FetchContent)
  FetchContent_Declare(Catch2
    URL https://github.com/catchorg/Catch2/archive/refs/tags/v3.5.4.tar.gz
    URL_HASH SHA256=b7754b711242c167d8f60b890695347f90a1ebc95949a045385114165d606dbb)
  set(CMAKE_CXX_STANDARD 20) # Catch2 prints std::string_view only if it is itself compiled as C++17 or later.
  FetchContent_MakeAvailable(Catch2)
  get_target_property(catch2_includes Catch2 INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(Catch2 PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${catch2_includes}")
  set(Catch2_VERSION_MAJOR 3)
endif()

# For code whose speed does not matter, which compiles several times faster this way.
set(unoptimised $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

if(Catch2_VERSION_MAJOR EQUAL 2)
  add_library(foldwise_test_runner STATIC support/catch2_main.cpp)
  target_compile_features(foldwise_test_runner PRIVATE cxx_std_20)
  target_compile_options(foldwise_test_runner PRIVATE ${unoptimised})
  target_link_libraries(foldwise_test_runner PUBLIC Catch2::Catch2)
  set(runner foldwise_test_runner)
else()
  set(runner Catch2::Catch2WithMain)
endif()

# The test program

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)

add_executable(foldwise_tests)
if(FOLDWISE_TEST_HEADER_ONLY)
  foldwise_strict_target(foldwise_tests HEADER_ONLY)
else()
  foldwise_strict_target(foldwise_tests)
endif()
set_target_properties(foldwise_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(foldwise_tests PRIVATE .)
# The work is in foldwise::compiled, so optimising the tests would take longer than running them.
target_compile_options(foldwise_tests PRIVATE $<$<CONFIG:Release>:${unoptimised}>)
target_link_libraries(foldwise_tests PRIVATE ${runner})
target_compile_definitions(foldwise_tests PRIVATE
  FOLDWISE_CATCH2_VERSION=${Catch2_VERSION_MAJOR}
  FOLDWISE_REFERENCE_DATA="${FOLDWISE_REFERENCE_DATA}"
  FOLDWISE_TEST_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
  FOLDWISE_EXAMPLE_DATA="${PROJECT_SOURCE_DIR}/examples/data")

if(nlohmann_json_FOUND)
  target_link_libraries(foldwise_tests PRIVATE nlohmann_json::nlohmann_json)
else()
  message(STATUS "foldwise: found no nlohmann/json; leaving out the tests of saving")
  list(FILTER test_files EXCLUDE REGEX "^io/json")
endif()

# Every unit compiles the library's templates again, so folders that use the same ones share a unit.
function(add_to_unity_unit file)
  if(FOLDWISE_SINGLE_TEST_UNIT)
    set(unit all)
  elseif(file MATCHES "^(core|detail)/")
    set(unit foundations)
  elseif(file MATCHES "^(selection|acceptance)/")
    set(unit ${CMAKE_MATCH_1})
  else()
    set(unit models)
  endif()
  target_sources(foldwise_tests PRIVATE ${file})
  set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${unit})
endfunction()

# A filter that matches nothing is a failure, unless it leaves out the [reference] tests: a file may have no others.
if(IS_DIRECTORY "${FOLDWISE_REFERENCE_DATA}")
  set(filter "${FOLDWISE_TEST_TAG}")
  set(when_nothing_matches FAIL_REGULAR_EXPRESSION)
else()
  set(filter "${FOLDWISE_TEST_TAG}~[reference]")
  set(when_nothing_matches SKIP_REGULAR_EXPRESSION)
  add_test(NAME reference_tests COMMAND ${CMAKE_COMMAND} -E echo "No reference data in ${FOLDWISE_REFERENCE_DATA}")
  set_tests_properties(reference_tests PROPERTIES LABELS unit SKIP_REGULAR_EXPRESSION "No reference data")
endif()

if(FOLDWISE_SKIPPED_TAG)
  string(APPEND filter "~${FOLDWISE_SKIPPED_TAG}")
endif()

# One CTest test per file.
foreach(file IN LISTS test_files)
  file(READ ${file} source)
  string(FIND "${source}" "${FOLDWISE_TEST_TAG}" tag_position)
  if(tag_position GREATER_EQUAL 0)
    add_to_unity_unit(${file})
    cmake_path(GET file STEM stem)
    string(REPLACE "_test.cpp" "" name ${file})
    add_test(NAME ${name} COMMAND foldwise_tests --filenames-as-tags "[#${stem}]${filter}")
    set(names ${name})
    # The cases that are tagged [kernels] run again on the kernels that are narrower than the processor's best.
    if(source MATCHES "\\[kernels\\]" AND NOT FOLDWISE_TEST_TAG)
      foreach(kernel portable avx2)
        add_test(NAME ${name}/${kernel} COMMAND foldwise_tests --filenames-as-tags "[#${stem}][kernels]${filter}")
        set_tests_properties(${name}/${kernel} PROPERTIES ENVIRONMENT FOLDWISE_KERNEL=${kernel})
        list(APPEND names ${name}/${kernel})
      endforeach()
    endif()
    set_tests_properties(${names} PROPERTIES LABELS unit ${when_nothing_matches} "No test cases matched")
  endif()
endforeach()

# Whole programs

# Adds a test that runs a program and compares its output with a file; support/check_output.cmake has the modes.
# Further arguments are a command that launches the program.
function(add_output_test name target mode expected_file)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-DPROGRAM=$<TARGET_FILE:${target}>" -DMODE=${mode}
    "-DLAUNCHER=${ARGN}" "-DEXPECTED=${expected_file}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/check_output.cmake")
endfunction()

if(FOLDWISE_BUILD_EXAMPLES)
  get_directory_property(examples DIRECTORY "${PROJECT_SOURCE_DIR}/examples" BUILDSYSTEM_TARGETS)
  foreach(example IN LISTS examples)
    # These try the templates as consumers build them.
    if(NOT example MATCHES "^(classification|streaming)$")
      target_compile_options(${example} PRIVATE ${unoptimised})
    endif()
  endforeach()
  list(REMOVE_ITEM examples distributed tune_csv)
  if(TARGET tune_csv)
    add_test(NAME examples/tune_csv COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/examples/tune_csv.sh"
      $<TARGET_FILE:tune_csv> "${PROJECT_SOURCE_DIR}/examples/data")
  endif()
  foreach(example IN LISTS examples)
    add_output_test(examples/${example} ${example} LINES "${CMAKE_CURRENT_SOURCE_DIR}/examples/${example}.txt")
  endforeach()
endif()

if(MPI_CXX_FOUND AND MPIEXEC_EXECUTABLE)
  add_executable(mpi_ranks distributed/mpi_ranks.cpp)
  foldwise_strict_target(mpi_ranks)
  target_include_directories(mpi_ranks PRIVATE .)
  target_compile_options(mpi_ranks PRIVATE ${unoptimised})
  target_link_libraries(mpi_ranks PRIVATE MPI::MPI_CXX)
  # Open MPI otherwise refuses more ranks than cores, and to run as root, as containers do.
  set(mpi_environment OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
  foreach(ranks 1 2 4)
    set(launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks})
    set(names distributed/mpi_on_${ranks})
    add_test(NAME ${names} COMMAND ${launcher} $<TARGET_FILE:mpi_ranks>)
    if(TARGET distributed)
      list(APPEND names examples/distributed_on_${ranks})
      add_output_test(examples/distributed_on_${ranks} distributed LINES
        "${CMAKE_CURRENT_SOURCE_DIR}/examples/streaming.txt" ${launcher})
    endif()
    set_tests_properties(${names} PROPERTIES ENVIRONMENT "${mpi_environment}" TIMEOUT 120 RESOURCE_LOCK mpi)
  endforeach()
endif()

# It replaces operator new, which the sanitizers' runtimes define themselves. Being a program of its own, it also runs
# the kernels that compilers without vector types get.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(no_allocation acceptance/no_allocation.cpp)
  foldwise_strict_target(no_allocation HEADER_ONLY)
  target_compile_definitions(no_allocation PRIVATE FOLDWISE_EIGEN_KERNELS)
  target_compile_options(no_allocation PRIVATE ${unoptimised})
  add_test(NAME acceptance/no_allocation COMMAND no_allocation)
endif()

add_subdirectory(docs)
if(FOLDWISE_TEST_PACKAGING)
  add_subdirectory(packaging)
endif()

if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  foreach(script downloads privileges)
    add_test(NAME scripts/${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/${script}.sh" "${CMAKE_COMMAND}")
    set_tests_properties(scripts/${script} PROPERTIES SKIP_RETURN_CODE 77
      ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  endforeach()
endif()

# OpenMP binds the main thread before the program starts, so this test is a program of its own.
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(openmp_binding core/openmp_binding.cpp)
  foldwise_strict_target(openmp_binding)
  target_compile_options(openmp_binding PRIVATE ${unoptimised})
  target_link_libraries(openmp_binding PRIVATE OpenMP::OpenMP_CXX)
  add_test(NAME core/openmp_binding COMMAND sh -c [[OMP_PROC_BIND=true "$0" "$(env -i nproc)"]]
    $<TARGET_FILE:openmp_binding>)
endif()
