#version 450
// Taps that sharpen are no blur.
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push { vec2 texel; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = 3 * texture(source, uv) - texture(source, uv - texel) - texture(source, uv + texel); }
