#version 450
// Only 2D images are scaled.
layout(binding = 0) uniform sampler3D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec3(uv, 0), 0); }
