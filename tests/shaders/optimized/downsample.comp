#version 450
// A kernel that halves an image reads twice as far for each host texel.
// options: optimized
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(target, pixel, max(texelFetch(source, 2 * pixel, 0), texelFetch(source, 2 * pixel + 1, 0)));
}
