#!/usr/bin/env bash
# Links programs whose flags differ from those of the compiled part. Usage: check.sh FOLDER ARCHIVE COMPILER [FLAG...]
set -euo pipefail
readonly sources=${0%/*} folder=$1 archive=$2
readonly compile=("${@:3}" -DFOLDWISE_COMPILED -pthread)
mkdir -p "$folder"
cd "$folder"

"${compile[@]}" -O2 -ffast-math "$sources/fast_math.cpp" "$archive" -o fast_math
./fast_math

# Each of these changes how Eigen allocates or counts, so the link must fail, even when unused sections are dropped.
echo 'int main() {}' >empty.cpp
mismatches=(-DEIGEN_MAX_ALIGN_BYTES=128 -DEIGEN_DEFAULT_DENSE_INDEX_TYPE=int)
if [[ $(uname -m) == x86_64 ]]; then mismatches+=(-mavx2); fi
for flag in "${mismatches[@]}"; do
  if "${compile[@]}" "$flag" -include foldwise/core/types.hpp -ffunction-sections -fdata-sections -Wl,--gc-sections \
    empty.cpp "$archive" -o mismatch 2>errors; then
    echo "A program with $flag was linked."
    exit 1
  fi
  grep compiled_part_has_the_same_eigen_and_march errors
done
