#version 450
// One instruction samples with both kinds of coordinates.
// options: unnormalized 0 0
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D other;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 read(sampler2D image, vec2 at) { return textureLod(image, at, 0); }

void main() { color = read(source, uv * 64) + read(other, uv); }
