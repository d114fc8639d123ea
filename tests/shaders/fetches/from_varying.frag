#version 450
// The phase is what an interpolated coordinate loses when it is made whole.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(uv * vec2(textureSize(source, 0))), 0); }
