#version 450
// The scene, mirrored texel by texel.
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) out float shade;
void main() { shade = texelFetch(scene, ivec2(319 - int(gl_FragCoord.x), gl_FragCoord.y), 0).r; }
