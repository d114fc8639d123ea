#version 450
// The four texels of a gather are a native texel apart.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = textureGather(source, uv); }
