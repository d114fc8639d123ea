#version 450
// An interpolation offset counts native pixels.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = vec4(interpolateAtOffset(uv, vec2(0.25, 0)), 0, 1); }
