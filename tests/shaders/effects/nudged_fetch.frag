#version 450
// An offset of less than half a texel did not show at scale 1, and must not now.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy + 0.25), 0); }
