#version 450
// A size is the native one.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = vec4(textureSize(source, 0), 0, 1); }
