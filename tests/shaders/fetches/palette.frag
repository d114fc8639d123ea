#version 450
// A coordinate that comes from a texel can't be traced, so the pixel's own phase stands in.
layout(binding = 0) uniform usampler2D indices;
layout(binding = 1) uniform sampler2D palette;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(palette, ivec2(texelFetch(indices, ivec2(gl_FragCoord.xy), 0).x, 0), 0); }
