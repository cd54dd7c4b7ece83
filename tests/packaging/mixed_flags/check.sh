#!/usr/bin/env bash
# Links a program with a file that uses -ffast-math, in both orders, and runs it. Usage: check.sh FOLDER COMPILER [FLAG...]
set -euo pipefail
readonly sources=${0%/*} folder=$1
mkdir -p "$folder"
cd "$folder"
"${@:2}" -O0 -ffast-math -c "$sources/fast_math.cpp"
"${@:2}" -O0 -DEIGEN_DEFAULT_DENSE_INDEX_TYPE=int -c "$sources/main.cpp"
"$2" -pthread fast_math.o main.o -o fast_math_first
"$2" -pthread main.o fast_math.o -o fast_math_last
./fast_math_first
./fast_math_last
