#version 450
// A lit surface assumes nothing about pixels, so it is unchanged.
layout(binding = 0) uniform sampler2D source;
layout(location = 1) in vec3 normal;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texture(source, uv) * max(normalize(normal).z, 0); }
