#!/usr/bin/env bash
# Checks that configuring downloads for the tests and the examples only when it is asked to: downloads.sh CMAKE
# Nothing is compiled, so empty stand-ins take the place of the libraries, and the network is never used.
set -euo pipefail
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
readonly cmake=$1

mkdir -p eigen/Eigen json/include catch2
cat >catch2/CMakeLists.txt <<'END'
add_library(Catch2 INTERFACE)
target_include_directories(Catch2 INTERFACE .)
add_library(Catch2::Catch2WithMain ALIAS Catch2)
END
cat >catch2/Catch2Config.cmake <<'END'
add_library(Catch2::Catch2WithMain INTERFACE IMPORTED)
set(Catch2_VERSION_MAJOR 3)
END

# Configures, and logs the targets and the libraries that CMake set out to download.
configure() {
  rm -rf build/tests build/examples
  "$cmake" -S "$source_dir" -B build "$@" &>log || fail "configuring with $*"
  cat build/CMakeFiles/TargetDirectories.txt >>log
  sed -n 's/^FETCHCONTENT_SOURCE_DIR_\(.*\):.*/fetched \1/p' build/CMakeCache.txt >>log
}

configure -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,nlohmann_json,Eigen3,MPI}=ON -DFETCHCONTENT_FULLY_DISCONNECTED=ON \
  -DFETCHCONTENT_SOURCE_DIR_FOLDWISE_EIGEN="$scratch/eigen"
not_logged 'fetched \(CATCH2\|FOLDWISE_JSON\)'
not_logged 'foldwise_tests.dir\|tune_csv.dir'
logged 'fetched FOLDWISE_EIGEN'
logged 'polynomial_degree.dir'
"$cmake" --install build --prefix prefix &>log || fail "installing"
[[ -f prefix/include/foldwise/foldwise.hpp ]] || fail "the headers were not installed"

# A Catch2 that has been installed since brings the tests, unasked.
configure -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=OFF -DCatch2_DIR="$scratch/catch2"
logged 'foldwise_tests.dir'
not_logged 'fetched \(CATCH2\|FOLDWISE_JSON\)'

configure -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON -DFOLDWISE_BUILD_TESTS=ON -DFOLDWISE_DOWNLOAD_JSON=ON \
  -DFETCHCONTENT_SOURCE_DIR_CATCH2="$scratch/catch2" -DFETCHCONTENT_SOURCE_DIR_FOLDWISE_JSON="$scratch/json"
logged 'foldwise_tests.dir'
logged 'tune_csv.dir'
