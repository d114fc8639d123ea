#version 450
// A picture of 16x16 texels, in the corner.
layout(binding = 0) uniform sampler2D badge;
layout(location = 0) out float shade;
void main() { shade = texelFetch(badge, ivec2(gl_FragCoord.xy) - 8, 0).r; }
