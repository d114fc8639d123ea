#version 450
// The host leaves dispatches alone, so the image can't grow.
// options: disable dispatch
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }
