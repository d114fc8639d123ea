#version 450
#extension GL_GOOGLE_include_directive : require
// Reads the samples of a colour or a stencil.
#include "samples.glsl"

layout(binding = 1) uniform usampler2DMS tile;

uvec4 bitsOf(ivec2 texel, int index) { return texelFetch(tile, texel, index); }

#include "read_samples.glsl"
