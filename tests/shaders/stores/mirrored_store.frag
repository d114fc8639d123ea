#version 450
// A mirrored store still reaches each host texel once.
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(gl_FragCoord.x, 479 - int(gl_FragCoord.y)), vec4(1)); }
