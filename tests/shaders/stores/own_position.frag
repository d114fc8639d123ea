#version 450
// A fragment stores the host texels under itself.
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(gl_FragCoord.xy), vec4(1)); }
