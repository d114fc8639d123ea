# The set-up that ./run, ./run-tests and .ci/ share. Source it.
# shellcheck shell=bash

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# listed_packages SECTION: the names at the top of debian-packages.txt, which are called "build", and under [SECTION].
listed_packages() {
  awk -v wanted="[$1]" '/^\[/ { skip = $1 != wanted } !skip && /^[a-z]/ { print $1 }' "$root/debian-packages.txt"
}

# missing_packages SECTION
missing_packages() {
  local installed
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  listed_packages "$1" | grep -vxF "$installed" | xargs
}

# install_packages SECTION: installs those that are missing. Without apt, that is left to the user.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  read -ra missing <<<"$(missing_packages "$1")"
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "error: as root, run: apt-get install ${missing[*]}" >&2
      return 1
    }
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the others may have all that we need.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
}

# Whether build/ holds a Ninja build of this checkout, and not of one that it was copied from.
is_configured() {
  [[ -f $root/build/build.ninja ]] && grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$root/build/CMakeCache.txt"
}

# configure PRESET
configure() {
  is_configured || rm -f "$root/build/CMakeCache.txt"
  if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  cmake -S "$root" --preset "$1"
}

# build_targets TARGET...: in build/, with the set-up that they need.
build_targets() {
  install_packages build &&
    { is_configured || configure release; } &&
    cmake --build "$root/build" --target "$@"
}
