#version 450
// Two pixels share a texel, so each gets half of its phases.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy) / 2, 0); }
