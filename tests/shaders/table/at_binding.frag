#version 450
// The table has a buffer of its own where the host wants it.
// options: binding 1 7
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }
