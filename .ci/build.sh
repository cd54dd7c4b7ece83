# shellcheck shell=bash
# Installing and building, shared by examples/run, tests/run and .ci/run. Source it.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034  # For the scripts that source this one.
build_root=${FOLDWISE_BUILD_DIR:-$source_dir/build}
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

has() { command -v "$1" >/dev/null; }

# Installs those of the given Debian packages that are missing. Fails where apt cannot be used without a password.
apt_install() {
  has apt-get || return 1
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    apt=(sudo -n "${apt[@]}")
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, yet the packages may come from another.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Gets a compiler, CMake and the given Debian libraries. Without apt, the libraries are left to CMake.
get_dependencies() {
  local programs=()
  has cmake || programs+=(cmake)
  [[ -n ${CXX:-} ]] || has c++ || programs+=(g++)
  has ninja || has make || programs+=(ninja-build)
  if ((${#programs[@]} > 0)) && ! apt_install "${programs[@]}"; then
    echo "Please install: ${programs[*]}" >&2
    return 1
  fi
  apt_install "$@" || echo "apt cannot be used here; CMake will download the libraries that it does not find."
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
