#!/usr/bin/env bash
# compile-shaders.sh FOLDER SHADER...: puts each shader's SPIR-V in the folder, and for GLSL an optimized copy too.
set -euo pipefail

folder=$1
mkdir -p "$folder"
for shader in "${@:2}"; do
  module=$folder/${shader##*/}.spv
  case $shader in
    *.expected.*) ;;
    *.spv) cp "$shader" "$folder" ;;
    *.spvasm) spirv-as --target-env vulkan1.1 "$shader" -o "$module" ;;
    *.vert | *.tes[ce] | *.geom | *.frag | *.comp | *.task | *.mesh | *.rgen | *.rchit | *.rmiss)
      glslangValidator --quiet --target-env vulkan1.2 "$shader" -o "$module"
      spirv-opt -O "$module" -o "${module%.spv}.optimized.spv"
      ;;
  esac
done
# With no modules, whatever uses the folder would pass without having looked.
compgen -G "$folder/*.spv" >/dev/null || {
  echo "error: no shaders among ${*:2}" >&2
  exit 1
}
