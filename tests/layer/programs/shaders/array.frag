#version 450
layout(binding = 0) uniform sampler2D pictures[8];
layout(location = 0) out vec4 result;

void main() { result = texelFetch(pictures[5], ivec2(gl_FragCoord.xy), 0) * texture(pictures[2], vec2(0.5)); }
