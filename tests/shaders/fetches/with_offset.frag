#version 450
// A fetch's offset counts native texels.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = texelFetchOffset(source, ivec2(gl_FragCoord.xy), 0, ivec2(1, 0)); }
