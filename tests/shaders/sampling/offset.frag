#version 450
// An offset keeps its native distance at the level that the sampler picks.
// options: disable texel_copy
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = textureOffset(source, uv, ivec2(1, -2)); }
