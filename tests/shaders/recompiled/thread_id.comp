#version 450
// The global id is put together from the group's and the thread's, in a register.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;
vec4 r0;

void main() {
  r0.xy = uintBitsToFloat((gl_WorkGroupID.xy << 3) + gl_LocalInvocationID.xy);
  imageStore(target, floatBitsToInt(r0.xy), vec4(1));
}
