#version 450
// Copies of a group would read the buffer before or after it is written, by chance.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(binding = 0) buffer Counter { uint count; };

void main() {
  imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(count));
  count = 0;
}
