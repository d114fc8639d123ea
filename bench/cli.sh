#!/usr/bin/env bash
# bench/cli.sh RENDERSCALE SOURCES MODULES: the tool against the tools it replaces, taking turns in one run;
# then against itself, on ten times the input.
# SOURCES is a folder of Vulkan GLSL and MODULES one of .spv files; both are repeated as needed. Works in $TMPDIR.
# shellcheck disable=SC2317 # compare() and grow() call functions by name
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

# cost ARGUMENT...: the least processor time of three runs of `patch`, and the peak memory of its largest process.
cost() {
  local TIMEFORMAT='%3U %3S' round
  for round in 1 2 3; do
    rm -rf out
    { time command time -f %M -o peak "$tool" patch "$@" -o out/ --report report.json --quiet 2>&3; } 3>&2 2>spent || exit
    awk -v peak="$(<peak)" '{ print $1 + $2, peak / 1024 }' spent
  done | fastest
}

# grow TITLE MAKE COUNT: `MAKE COUNT` makes an input of that size, and prints the arguments that patch it.
grow() {
  local arguments small large
  read -ra arguments < <("$2" "$3")
  small=$(cost "${arguments[@]}")
  read -ra arguments < <("$2" $(($3 * 10)))
  large=$(cost "${arguments[@]}")
  awk -v title="$3 and $(($3 * 10)) $1" '{
    printf "%s: %.3f s and %.3f s, %.1fx; %.1f MiB and %.1f MiB, %.1fx\n", title, $1, $3, $3 / $1, $2, $4, $4 / $2
  }' <<<"$small $large"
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
fill 10000 10000 "${by_size[@]}"
compare "10000 modules, $(du -sm --apparent-size 10000 | cut -f 1) MiB" patch_modules copy 15

cp "${by_size[${#by_size[@]} / 2]}" one.spv
compare "100 runs on one module of $(wc -c <one.spv) bytes" patch_one spirv_opt 15

modules_in_folder() {
  local i
  mkdir "tree$1"
  for ((i = 0; i < $1 / 10000; i++)); do cp -rl 10000 "tree$1/$i"; done
  echo "tree$1"
}

# shader DECLARATIONS BODY
shader() {
  printf '%s\n' '#version 450' 'layout(binding = 0) uniform sampler2D scene;' 'layout(location = 0) out vec4 color;' \
    "$1" "void main() { $2 }" >grown.frag
  echo grown.frag
}
# numbered COUNT TEXT: a line for each number up to COUNT, which stands in for each & in the text.
numbered() { seq "$1" | sed "s/.*/$2/"; }

fetches() { shader '' "$(numbered "$1" 'color += texelFetch(scene, ivec2(gl_FragCoord.xy), 0);')"; }
blocks() {
  shader "$(numbered "$1" 'layout(binding = &) uniform Block& { vec4 tint&; };')" "$(numbered "$1" 'color += tint&;')"
}
includes() {
  local i
  for ((i = 1; i <= $1; i++)); do echo "const int k$i = $i;" >"$i.glsl"; done
  shader "$(numbered "$1" '#include "&.glsl"')" ''
}
include_chains() {
  local i
  echo >1.glsl
  for ((i = 2; i <= $1; i++)); do echo "#include \"$((i - 1)).glsl\"" >"$i.glsl"; done
  shader "$(numbered 150 "#include \"$1.glsl\"")" ''
}

grow "modules in a folder" modules_in_folder 10000
grow "lines of fetches" fetches 5000
grow "uniform blocks" blocks 500
grow "includes" includes 1000
grow "levels of includes, 150 times" include_chains 6
