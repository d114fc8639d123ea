#version 450
// A mirrored coordinate gets a mirrored phase.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.x, 480 - gl_FragCoord.y), 0); }
