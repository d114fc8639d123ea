#!/usr/bin/env bash
# record-tests.sh FOLDER: runs the patcher's tests, and keeps what glslang and SPIRV-Tools answered. The .spv files are
# all of the tests' modules; tests/support/recording.hpp has the rest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

mkdir -p "$1"
programs=({allocation,golden,module,patch}_tests)
build_targets "${programs[@]}"
for program in "${programs[@]}"; do
  RENDERSCALE_RECORDING=$1 RENDERSCALE_NO_VALIDATION=1 "$root/build/bin/$program" --gtest_brief=1
done
