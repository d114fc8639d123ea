#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) buffer Histogram { uint bins[16]; };
void main() { atomicAdd(bins[int(texelFetch(scene, ivec2(gl_GlobalInvocationID.xy), 0).r * 15)], 1); }
