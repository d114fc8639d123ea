# What the checks that build outside the checkout share. Sourcing it enters a scratch folder, removed on exit.
# shellcheck shell=bash
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work; fi

# With these arguments CMake finds no package, as on a machine with nothing installed.
# shellcheck disable=SC2034
bare=(-DCMAKE_FIND_ROOT_PATH="$work/nowhere" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}"=ONLY")

fail() {
  echo "error: $*" >&2
  exit 1
}

# generate SOURCE BUILD [CMAKE-ARG...]. A unity build takes a fraction of the time, and some hosts impose one on us.
generate() {
  cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING --no-warn-unused-cli -DRENDERSCALE_WERROR=ON \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "${@:3}"
}

# build SOURCE BUILD [CMAKE-ARG...]
build() {
  generate "$@"
  cmake --build "$2"
}

# build_product BUILD [CMAKE-ARG...]: the libraries and the command-line tool.
build_product() {
  build "$root" "$1" -DRENDERSCALE_BUILD_{BENCHMARKS,DEMO,EXAMPLES,TESTS}=OFF "${@:2}"
}

# gather_headers NAME...: fills headers/ with just these folders of /usr/include.
gather_headers() {
  mkdir headers
  cp -r "${@/#//usr/include/}" headers
}

# check_notices FOLDER PACKAGE...: the folder has those packages' notices, and the licences that they refer to.
check_notices() {
  local copyright package licence
  (($# > 1)) || fail "there are no packages to check the notices of"
  copyright=$(<"$1/copyright")
  for package in "${@:2}"; do
    [[ $copyright == *"$(<"/usr/share/doc/$package/copyright")"* ]] || fail "the notices of $package are missing"
  done
  grep -oP 'common-licenses/[\w.-]*\w' <<<"$copyright" | while read -r licence; do
    cmp "/usr/share/$licence" "$1/$licence"
  done
}

# check_tool PROGRAM: it patches the README's shader as the README shows.
check_tool() {
  cp "$root/examples/mirror.frag" .
  "$1" patch mirror.frag -o patched.frag
  diff "$root/examples/mirror.patched.frag" patched.frag
  rm patched.frag
}

# check_manifest FILE: it names a layer that exports one function. Prints the layer's path.
check_manifest() {
  local layer
  layer=$(dirname "$1")/$(grep -oP '"library_path": "\K[^"]+' "$1")
  [[ $(nm --dynamic --defined-only --just-symbols "$layer") == vkNegotiateLoaderLayerInterfaceVersion ]] ||
    fail "$layer is missing, or exports more than its entry point"
  echo "$layer"
}

# check_layer PREFIX: the tool there runs vkcube under the layer there.
check_layer() {
  check_manifest "$1/share/vulkan/implicit_layer.d/VkLayer_renderscale.json" >/dev/null
  xvfb-run --auto-servernum "$1/bin/renderscale" run --scale 2 --dump-shaders dumped -- vkcube --c 3
  rm dumped/*.spv || fail "vkcube ran without the layer"
}
