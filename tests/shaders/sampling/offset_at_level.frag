#version 450
// An explicit level is clamped as the sampler clamps it.
// options: disable texel_copy
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = textureLodOffset(source, uv, 2, ivec2(1, 0)); }
