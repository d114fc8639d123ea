#version 450
// The shader has no push constants, so the table brings its own block.
// options: push-constants 32
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }
