#version 450
// Stores elsewhere and counts, so each group runs once for each phase and one copy does the counting.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1) buffer Statistics { uint stores; };

void main() {
  imageStore(target, ivec2(gl_GlobalInvocationID.yx), vec4(1));
  atomicAdd(stores, 1);
}
