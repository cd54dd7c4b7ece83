cmake_minimum_required(VERSION 3.21...3.25)
project(foldwise VERSION 0.1.0 DESCRIPTION "Cross-validation for the price of one fit" LANGUAGES CXX)

# Configuring downloads nothing for the tests or the examples unless it is asked to, so that installing works offline.
set(foldwise_tests_default OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(foldwise_tests_default AUTO)
endif()
set(FOLDWISE_BUILD_TESTS ${foldwise_tests_default} CACHE STRING
  "Build the tests: ON, which downloads Catch2 if it is missing; AUTO, which needs it installed; or OFF")
option(FOLDWISE_DOWNLOAD_JSON "Download nlohmann/json for the tests and the examples, if it is missing" OFF)
option(FOLDWISE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(FOLDWISE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(FOLDWISE_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(FOLDWISE_INSTALL_TUNE_CSV "Install the tune_csv command, which needs the examples, nlohmann/json and iconv" OFF)

# The library

add_library(foldwise INTERFACE)
add_library(foldwise::foldwise ALIAS foldwise)
target_compile_features(foldwise INTERFACE cxx_std_20)
target_include_directories(foldwise INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

find_package(Threads REQUIRED)
target_link_libraries(foldwise INTERFACE Threads::Threads)

# Eigen is the parent project's, else the system's, else a download. No single version request is accepted by both
# Eigen 3.4.0 and 5.x, so the version is compared afterwards.
set(oldest_eigen 3.4)
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 QUIET NO_MODULE)
elseif(Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS oldest_eigen)
  message(FATAL_ERROR "foldwise needs Eigen ${oldest_eigen} or later, but this project uses ${Eigen3_VERSION}")
endif()

if(TARGET Eigen3::Eigen AND NOT (Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS oldest_eigen))
  target_link_libraries(foldwise INTERFACE $<BUILD_INTERFACE:Eigen3::Eigen>)
else()
  message(STATUS "foldwise: found no Eigen ${oldest_eigen} or later; downloading it")
  include(FetchContent)
  # A SOURCE_SUBDIR that does not exist skips Eigen's own CMake, which would add its tests and an uninstall target.
  FetchContent_Declare(foldwise_eigen
    URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
    URL_HASH SHA256=8586084f71f9bde545ee7fa6d00288b264a2b7ac3607b974e54d13e7162c1c72
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(foldwise_eigen)
  target_include_directories(foldwise SYSTEM INTERFACE "$<BUILD_INTERFACE:${foldwise_eigen_SOURCE_DIR}>")
endif()

set(compiled_target foldwise/detail/compiled/target.cmake)
include(include/${compiled_target})

# The installed package

if(FOLDWISE_INSTALL)
  include(CMakePackageConfigHelpers)
  include(GNUInstallDirs)
  set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/foldwise")

  install(DIRECTORY include/foldwise TYPE INCLUDE)
  install(FILES LICENSE TYPE DOC)
  install(TARGETS foldwise EXPORT foldwise INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT foldwise NAMESPACE foldwise:: FILE foldwise-targets.cmake DESTINATION "${package_dir}")
  if(foldwise_eigen_SOURCE_DIR)
    # A downloaded Eigen goes inside the package, where it cannot hide one that is installed later.
    install(DIRECTORY "${foldwise_eigen_SOURCE_DIR}/Eigen" DESTINATION "${package_dir}/eigen")
    file(GLOB eigen_licences "${foldwise_eigen_SOURCE_DIR}/COPYING.*")
    install(FILES ${eigen_licences} DESTINATION "${package_dir}/eigen")
  endif()

  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_DATADIR}/cmake/foldwise"
    OUTPUT_VARIABLE includes_from_package)
  file(CONFIGURE OUTPUT foldwise-config.cmake @ONLY CONTENT [[
if(TARGET foldwise::foldwise)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 QUIET NO_MODULE)
endif()

if(TARGET Eigen3::Eigen AND NOT (Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS @oldest_eigen@))
  include("${CMAKE_CURRENT_LIST_DIR}/foldwise-targets.cmake")
  target_link_libraries(foldwise::foldwise INTERFACE Eigen3::Eigen)
elseif(EXISTS "${CMAKE_CURRENT_LIST_DIR}/eigen")
  include("${CMAKE_CURRENT_LIST_DIR}/foldwise-targets.cmake")
  target_include_directories(foldwise::foldwise INTERFACE "${CMAKE_CURRENT_LIST_DIR}/eigen")
else()
  set(foldwise_FOUND FALSE)
  set(foldwise_NOT_FOUND_MESSAGE "foldwise needs Eigen @oldest_eigen@ or later; install it or set Eigen3_DIR")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/@includes_from_package@/@compiled_target@")
]])
  write_basic_package_version_file(foldwise-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
  install(FILES "${PROJECT_BINARY_DIR}/foldwise-config.cmake" "${PROJECT_BINARY_DIR}/foldwise-config-version.cmake"
    DESTINATION "${package_dir}")

  # The paths are relative to the file, so that the installed folder can be moved.
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig"
    OUTPUT_VARIABLE includes_from_pkgconfig)
  if(foldwise_eigen_SOURCE_DIR)
    set(eigen_flags " -isystem \${pcfiledir}/../cmake/foldwise/eigen")
  else()
    set(eigen_requirement "eigen3 >= ${oldest_eigen}")
  endif()
  file(CONFIGURE OUTPUT foldwise.pc @ONLY CONTENT [[
Name: foldwise
Description: Regularised linear models and cross-validation, for C++20
Version: @PROJECT_VERSION@
Requires: @eigen_requirement@
Cflags: -I${pcfiledir}/@includes_from_pkgconfig@@eigen_flags@ -pthread
Libs: -pthread
]])
  install(FILES "${PROJECT_BINARY_DIR}/foldwise.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
endif()

# The project's own programs

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

set(foldwise_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  target_compile_options(foldwise_compiled PRIVATE ${foldwise_warnings})
endif()

# Links a target to foldwise::compiled, or with HEADER_ONLY to foldwise::foldwise, and holds it to standard C++ without
# warnings.
function(foldwise_strict_target target)
  if(HEADER_ONLY IN_LIST ARGN)
    target_link_libraries(${target} PRIVATE foldwise::foldwise)
  else()
    target_link_libraries(${target} PRIVATE foldwise::compiled)
  endif()
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${foldwise_warnings})
  endif()
endfunction()

if(FOLDWISE_BUILD_TESTS)
  find_package(Catch2 QUIET NO_MODULE)
  if(NOT Catch2_FOUND AND FOLDWISE_BUILD_TESTS STREQUAL "AUTO")
    message(STATUS "foldwise: found no Catch2; leaving out the tests (-DFOLDWISE_BUILD_TESTS=ON downloads it)")
    set(FOLDWISE_BUILD_TESTS OFF) # This hides the cached value, so the next configuration looks again.
  endif()
endif()

# Only the programs that include mpi.hpp or json.hpp need these, and are left out without them.
if(FOLDWISE_BUILD_EXAMPLES OR FOLDWISE_BUILD_TESTS)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  find_package(nlohmann_json 3.11 QUIET)
  if(NOT nlohmann_json_FOUND AND FOLDWISE_DOWNLOAD_JSON)
    message(STATUS "foldwise: found no nlohmann/json 3.11 or later; downloading it")
    include(FetchContent)
    FetchContent_Declare(foldwise_json
      URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
      URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d
      SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(foldwise_json)
    add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
    target_include_directories(nlohmann_json::nlohmann_json INTERFACE "${foldwise_json_SOURCE_DIR}/include")
    set(nlohmann_json_FOUND TRUE)
  endif()
endif()

if(FOLDWISE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(FOLDWISE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(FOLDWISE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
