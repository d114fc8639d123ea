#version 450
// A vertex has no host pixels to share a store among.
// options: disable screen_edge
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(gl_VertexIndex, 0), vec4(1)); }
