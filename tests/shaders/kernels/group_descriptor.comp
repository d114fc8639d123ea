#version 450
// The group picks a descriptor, so groups must stay whole.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(binding = 0) uniform sampler2D tiles[4];

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(target, pixel, texelFetch(tiles[gl_WorkGroupID.x], pixel, 0));
}
