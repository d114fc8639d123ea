#version 450
// Two images may round their scales differently, so no one grid covers both.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(binding = 2, r32f) uniform writeonly image2D mask;

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(target, pixel, vec4(1));
  imageStore(mask, pixel, vec4(0));
}
