#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba16f) uniform writeonly image2D picture;
void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(picture, pixel, texelFetch(scene, pixel, 0));
}
