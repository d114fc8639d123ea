#version 450
// It stores away from its own position, so each group runs once for each phase.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(gl_GlobalInvocationID.yx), vec4(1)); }
