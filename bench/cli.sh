#!/usr/bin/env bash
# bench/cli.sh RENDERSCALE SOURCES MODULES: the tool against the tools it replaces, taking turns in one run.
# SOURCES is a folder of Vulkan GLSL and MODULES one of .spv files; both are repeated as needed. Works in $TMPDIR.
# shellcheck disable=SC2317 # compare() calls the contenders by name
set -euo pipefail
export LC_ALL=C
usage="usage: $0 RENDERSCALE SOURCES MODULES"
tool=$(realpath "${1:?$usage}")
sources=$(realpath "${2:?$usage}")
modules=$(realpath "${3:?$usage}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# fill FOLDER COUNT FILE...: COUNT copies, spread evenly over the files, 100 to a subfolder.
fill() {
  local folder=$1 count=$2 files=("${@:3}") i file
  for ((i = 0; i < count; i++)); do
    file=${files[i * ${#files[@]} / count]}
    ((i % 100)) || mkdir -p "$folder/$((i / 100))"
    cp "$file" "$folder/$((i / 100))/$i.${file##*.}"
  done
}

# Other work on the machine only ever adds time.
fastest() { sort -g | sed -n 1p; }

# seconds COMMAND: with a new, empty `out`. Old outputs are moved aside, as deleting them would slow the next run.
seconds() {
  [[ ! -e out ]] || mv out "$(mktemp -d old.XXXXXX)"
  mkdir out
  sync -f .
  local start=$EPOCHREALTIME
  "$1" >&2
  awk "BEGIN { print $EPOCHREALTIME - $start }"
}

# compare TITLE OURS THEIRS ROUNDS
compare() {
  local round
  for ((round = 0; round < $4; round++)); do
    seconds "$2" >>"$2.times"
    seconds "$3" >>"$3.times"
  done
  awk -v title="$1" -v rival="$3" -v ours="$(fastest <"$2.times")" -v theirs="$(fastest <"$3.times")" 'BEGIN {
    printf "%s: %.3f s against %.3f s for %s; %.2fx the time, %.1fx the speed\n",
           title, ours, theirs, rival, ours / theirs, theirs / ours }'
}

one_source() {
  local name=out/${1##*/}
  glslangValidator --quiet -V "$1" -o "$name.spv" >/dev/null && spirv-cross -V "$name.spv" --output "$name"
}
export -f one_source

patch_sources() { "$tool" patch sources -o out --quiet 2>/dev/null; }
glslang_and_spirv_cross() {
  # shellcheck disable=SC2016 # the inner shell expands it
  find sources -type f -print0 | xargs -0 -n 10 -P "$(nproc)" bash -ec 'for file; do one_source "$file"; done' -
}
patch_modules() { "$tool" patch 10000 -o out --quiet; }
copy() { cp -r 10000 out; }
patch_one() { for _ in {1..100}; do "$tool" patch one.spv -o out/one.spv; done; }
spirv_opt() { for _ in {1..100}; do spirv-opt one.spv -o out/one.spv; done; }

# Only sources that the other tools can convert, from a folder of their own.
mkdir out
usable=()
while IFS= read -r -d '' file; do
  if cp "$file" . && one_source "./${file##*/}" &>/dev/null; then usable+=("$file"); fi
done < <(find "$sources" -type f -regex '.*\.\(vert\|frag\|comp\)' -print0 | sort -z)
fill sources 200 "${usable[@]}"
compare "200 GLSL sources to GLSL" patch_sources glslang_and_spirv_cross 3

mapfile -d '' by_size < <(find "$modules" -name '*.spv' -printf '%s %p\0' | sort -zn | cut -zd ' ' -f 2-)
for count in 1000 10000; do
  fill "$count" "$count" "${by_size[@]}"
  command time -f "$count modules, $(du -sm --apparent-size "$count" | cut -f 1) MiB: peak memory %M KiB" \
    "$tool" patch "$count" -o "out/$count" --report out/report.json --quiet
done
compare "10000 modules" patch_modules copy 15

cp "${by_size[${#by_size[@]} / 2]}" one.spv
compare "100 runs on one module of $(wc -c <one.spv) bytes" patch_one spirv_opt 15
