#!/usr/bin/env bash
# Checks that examples/run and tests/run install packages only as root, and otherwise download or say what to run.
# They see a machine with no packages, whose programs only log their arguments.
set -euo pipefail
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"

as_user=()
if ((EUID == 0)); then
  as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${as_user[@]}" true || exit 77 # The test is skipped where root cannot become another user.
fi

# The scripts are copied because another user may be unable to read the source tree.
mkdir -p bin .ci tests examples build/examples/examples
cp "$source_dir/.ci/build.sh" .ci
cp "$source_dir/tests/run" tests
cp "$source_dir"/examples/{run,*.cpp} examples
for program in bash basename dirname env getconf paste; do cp "$(command -v "$program")" bin; done
for program in bin/{sudo,apt-get,cmake,ctest,c++,make} build/examples/examples/{polynomial_degree,tune_csv}; do
  cat >"$program" <<'END'
#!/bin/sh
echo "called ${0##*/} $*" >&3
[ "${0##*/}" != "$FAILING" ]
END
  chmod +x "$program"
done
chmod -R a+rX .

# run EXPECTED_STATUS [VARIABLE=VALUE...] SCRIPT [ARGUMENT...]
run() {
  local status=0
  "${as_user[@]}" env -i PATH="$scratch/bin" "${@:2}" &>log 3>&1 || status=$?
  ((status == $1)) || fail "${*:2} gave the status $status"
  not_logged 'called sudo'
  ((${#as_user[@]} == 0 && EUID == 0)) || not_logged 'called apt-get'
}

run 0 examples/run
logged 'called cmake .*-DFOLDWISE_BUILD_TESTS=OFF -DFOLDWISE_DOWNLOAD_JSON=OFF'
logged 'called polynomial_degree'
run 0 examples/run tune_csv
logged 'called cmake .*-DFOLDWISE_DOWNLOAD_JSON=ON'
run 0 tests/run
logged 'called cmake .*-DFOLDWISE_BUILD_TESTS=ON -DFOLDWISE_DOWNLOAD_JSON=ON'
logged 'called ctest'

run 1 examples/run distributed
logged '^  sudo apt-get install libeigen3-dev libopenmpi-dev openmpi-bin$'
run 1 FAILING=cmake tests/run
logged '^  sudo apt-get install libeigen3-dev catch2 nlohmann-json3-dev$'
not_logged 'called cmake --build'
mv bin/cmake .
run 1 examples/run tune_csv
logged '^  sudo apt-get install cmake libeigen3-dev nlohmann-json3-dev$'
mv cmake bin

if ((EUID == 0)); then
  as_user=()
  run 0 tests/run
  logged 'called apt-get .*install .*catch2'
fi
