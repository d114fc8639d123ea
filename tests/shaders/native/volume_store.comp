#version 450
// The images that a pass writes share a scale, so a volume holds back the other.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(binding = 0, rgba8) uniform writeonly image3D volume;

void main() {
  imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(1));
  imageStore(volume, ivec3(gl_GlobalInvocationID), vec4(1));
}
