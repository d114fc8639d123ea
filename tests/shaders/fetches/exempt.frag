#version 450
// The host says that this texture is addressed in host texels already.
// options: exempt 0 0
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(uv), 0); }
