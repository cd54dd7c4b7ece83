#!/usr/bin/env bash
# Builds and runs the project in consumer/, which gets foldwise by the given route.
# Usage: build_consumer.sh ROUTE SCRATCH_DIRECTORY EIGEN_INCLUDE_DIRECTORY
set -euo pipefail

readonly route=$1 scratch=$2 eigen=$3
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
readonly hide_eigen=-DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON

# Installs foldwise as documented, offline and without the tests' libraries. Then moves it and deletes its build, so
# that the package can depend on neither place.
install_foldwise() {
  cmake -S "$source_dir" -B "$scratch/foldwise" -DFETCHCONTENT_FULLY_DISCONNECTED=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,nlohmann_json,MPI}=ON "$@"
  cmake --install "$scratch/foldwise" --prefix "$scratch/staging" >/dev/null
  mv "$scratch/staging" "$scratch/prefix"
  rm -rf "$scratch/foldwise"
}

rm -rf "${scratch:?}"
case $route in
  fetched) # The last commit. Fetched headers are not system headers, so their warnings show.
    options=(-DFROM_GIT="file://$source_dir" -DGIT_COMMIT="$(git -C "$source_dir" rev-parse HEAD)"
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS="-fopenmp -march=native -Wall -Wextra -Wconversion -Werror")
    ;;
  subdirectory)
    options=(-DFROM_DIRECTORY="$source_dir" -DOWN_EIGEN="$eigen" "$hide_eigen" -DFETCHCONTENT_FULLY_DISCONNECTED=ON
      -DSMALL=ON)
    ;;
  installed) # With the compiled part, which other tests try optimised.
    install_foldwise
    options=(-DCMAKE_PREFIX_PATH="$scratch/prefix" -DCOMPILED=ON -DFOLDWISE_COMPILED_OPTIONS=-O0)
    ;;
  installed_with_eigen) # A machine without Eigen; a local copy stands in for the download.
    install_foldwise "$hide_eigen" -DFETCHCONTENT_SOURCE_DIR_FOLDWISE_EIGEN="$eigen"
    options=(-DCMAKE_PREFIX_PATH="$scratch/prefix" "$hide_eigen" -DSMALL=ON)
    ;;
esac

cmake -S "$source_dir/tests/packaging/consumer" -B "$scratch/consumer" "${options[@]}"
cmake --build "$scratch/consumer"
"$scratch/consumer/consumer"

if [[ $route == installed_with_eigen ]]; then
  read -ra flags <<<"$(PKG_CONFIG_PATH=$scratch/prefix/share/pkgconfig pkg-config --cflags foldwise)"
  "$CXX" -std=c++20 "${flags[@]}" -fsyntax-only "$source_dir/tests/packaging/consumer/small.cpp"
fi

# The compiled part is built only if it is linked.
[[ $route == installed || -z $(find "$scratch/consumer" -name 'libfoldwise_compiled*') ]]
