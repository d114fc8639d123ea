#version 450
// Each level rounds its size, so it has a scale of its own.
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push { int level; };
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy) >> level, level); }
