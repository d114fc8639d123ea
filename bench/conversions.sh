#!/usr/bin/env bash
# bench/conversions.sh RENDERSCALE FOLDER: patches the Vulkan GLSL in FOLDER to each language, and fails if a shader
# doesn't convert that glslangValidator and spirv-cross convert unpatched. Prints the counts.
set -euo pipefail
usage="usage: $0 RENDERSCALE FOLDER"
tool=$(realpath "${1:?$usage}")
folder=$(realpath "${2:?$usage}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

languages=(spirv spvasm c glsl opengl-glsl essl hlsl msl)
# The versions that renderscale writes by default.
declare -A cross_flags=(
  [glsl]="--vulkan-semantics"
  [opengl-glsl]="--no-es --version 450"
  [essl]="--es --version 320"
  [hlsl]="--hlsl --shader-model 51 --hlsl-enable-compat"
  [msl]="--msl --msl-version 20300"
)
declare -A theirs=() ours=()
missed=0

while IFS= read -r -d '' shader; do
  for environment in vulkan1.1 vulkan1.2 none; do # ray tracing and mesh shaders need the second
    [[ $environment != none ]] || continue 2
    glslangValidator --target-env "$environment" --amb --aml "$shader" -o "$work/plain.spv" &>/dev/null && break
  done
  for language in "${languages[@]}"; do
    read -ra flags <<<"${cross_flags[$language]:-}"
    if ((${#flags[@]})) && ! { spirv-cross "${flags[@]}" "$work/plain.spv"; } &>/dev/null; then continue; fi
    theirs[$language]=$((${theirs[$language]:-0} + 1))
    patch=("$tool" patch "$shader" -o "$work/out.$language" --to "$language" --target-env "$environment" -fauto-bind-uniforms)
    # spirv-cross writes calls that the shader model lacks. We ask for a higher one.
    if "${patch[@]}" 2>"$work/log" ||
      { grep -q "needs shader model" "$work/log" && "${patch[@]}" --shader-model 6.8 2>"$work/log"; }; then
      ours[$language]=$((${ours[$language]:-0} + 1))
    else
      echo "$language: $(<"$work/log")" >&2
      missed=1
    fi
  done
done < <(find "$folder" -type f ! -name '*.asm.*' -print0 | sort -z)

for language in "${languages[@]}"; do echo "$language: ${ours[$language]:-0} of ${theirs[$language]:-0}"; done
exit "$missed"
