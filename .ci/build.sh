# shellcheck shell=bash
# Installing and building, shared by examples/run, tests/run and .ci/run. Source it.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034  # For the scripts that source this one.
build_root=${FOLDWISE_BUILD_DIR:-$source_dir/build}
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

has() { command -v "$1" >/dev/null; }

# Lists those of the given Debian packages that are not installed: all of them, on another system.
missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || echo "$package"
  done
}

# Installs those of the given Debian packages that are missing. Only root does so: for anyone else this fails, because
# whether to use their privileges is for them to decide.
apt_install() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package in $(missing_packages "$@"); do missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  { ((EUID == 0)) && has apt-get; } || return 1
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, yet the packages may come from another.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the one command that installs those of the given Debian packages that are missing, if any are, and fails.
ask_for() {
  local missing
  missing=$(missing_packages "$@" | paste -s -d ' ' -)
  if [[ -n $missing ]]; then
    echo "Packages seem to be missing. On Debian or Ubuntu, this installs them:"
    echo "  sudo apt-get install $missing"
  fi >&2
  return 1
}

# Gets a compiler, CMake and the given Debian libraries. Libraries that cannot be installed are left to CMake.
get_dependencies() {
  local programs=()
  has cmake || programs+=(cmake)
  [[ -n ${CXX:-} ]] || has c++ || programs+=(g++)
  has ninja || has make || programs+=(ninja-build)
  if ((${#programs[@]} > 0)) && ! apt_install "${programs[@]}"; then
    ask_for "${programs[@]}" "$@" || return 1
  fi
  apt_install "$@" || echo "CMake will look for the libraries, and download what it can of those that are missing."
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
  if has ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake -S "$source_dir" -B "$@" --log-level=WARNING
}

# build DIRECTORY [BUILD_OPTION...]
build() { cmake --build "$@" --parallel "$cores"; }

# run_tests DIRECTORY [CTEST_OPTION...]
run_tests() { ctest --test-dir "$@" --parallel "$cores" --output-on-failure --no-tests=error; }
