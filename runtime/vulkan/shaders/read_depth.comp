#version 450
#extension GL_GOOGLE_include_directive : require
// Reads the samples of a depth, as a copy to a buffer would give them.
#include "samples.glsl"

layout(binding = 1) uniform sampler2DMS tile;

uvec4 bitsOf(ivec2 texel, int index) {
  const float depth = texelFetch(tile, texel, index).x;
  return uvec4(depthBits == 32 ? floatBitsToUint(depth) : uint(roundEven(depth * float((1 << depthBits) - 1))));
}

#include "read_samples.glsl"
