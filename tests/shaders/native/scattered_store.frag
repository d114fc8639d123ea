#version 450
// Fragments that store anywhere could miss host texels.
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(location = 0) in vec2 uv;

void main() { imageStore(target, ivec2(uv * uv), vec4(1)); }
