#version 450
// A plain sample may map one texel to one pixel, which only its derivatives can tell.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texture(source, uv); }
