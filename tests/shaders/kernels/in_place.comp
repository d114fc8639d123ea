#version 450
// Each invocation updates its own host texel.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform image2D target;

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(target, pixel, 1 - imageLoad(target, pixel));
}
