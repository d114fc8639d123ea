#version 450
// An element that a constant picks is still picked by a constant.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D targets[2];

void main() { imageStore(targets[1], ivec2(gl_GlobalInvocationID.xy), vec4(1)); }
