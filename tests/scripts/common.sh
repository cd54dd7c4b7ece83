# shellcheck shell=bash
# What the tests of the build scripts share: a scratch folder, and checks of the file `log` in it. Source it.

# shellcheck disable=SC2034  # For the scripts that source this one.
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
  cat log
  echo "FAILED: $*"
  exit 1
}

logged() { grep -q -e "$1" log || fail "no line matches: $1"; }
not_logged() { ! grep -q -e "$1" log || fail "a line matches: $1"; }
