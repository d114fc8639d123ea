#version 450
// Stores at the invocation's own position, so one invocation serves each host texel.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }
