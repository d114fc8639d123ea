#version 450
// Invocations that work together stay together, in copies of their group.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;
shared vec4 tile[64];

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  tile[gl_LocalInvocationIndex] = texelFetch(source, pixel, 0);
  barrier();
  imageStore(target, pixel, tile[63 - gl_LocalInvocationIndex]);
}
