#version 450
layout(location = 0) out vec4 color;
layout(location = 0) in vec2 uv;
void main() { color = vec4(interpolateAtOffset(uv, vec2(0.4375, -0.4375)), 0, 1); }
