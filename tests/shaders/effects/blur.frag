#version 450
// It writes nothing but an average of taps, so a native target loses no detail.
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push { vec2 texel; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = (texture(source, uv - texel) + texture(source, uv) + texture(source, uv + texel)) / 3; }
