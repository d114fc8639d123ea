#!/usr/bin/env bash
# bench/all.sh [MODULES [SOURCES]]: builds and runs every benchmark. MODULES is a folder of .spv files and SOURCES one
# of Vulkan GLSL; both default to the golden tests' shaders.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
build_targets bin/renderscale bench/all

modules=${1:-$root/build/bench/modules}
sources=${2:-$root/tests/shaders}
(($#)) || "$root/scripts/compile-shaders.sh" "$modules" "$sources"/*/*.{vert,frag,comp}

PATH=$root/build/bin:$root/bench:$PATH
run() {
  printf '\n== %s\n' "$*"
  "$@"
}
repeated=(--benchmark_repetitions=7 --benchmark_min_time=0.1)
run bench-speed "${repeated[@]}" "$modules"
run bench-coverage "$modules"
run bench-memory "$modules"
run bench-growth "${repeated[@]}"
run bench-memory
run bench-c-api "${repeated[@]}" --benchmark_report_aggregates_only=true
run cli.sh "$root/build/bin/renderscale" "$sources" "$modules"
run bench-runtime
run bench-gpu
run bench-driver "$modules"
run pacing-bench --cpu-ms 10 --gpu-ms 20 --frames 150
run pacing-bench --cpu-ms 2 --gpu-ms 4 --refresh-hz 60
