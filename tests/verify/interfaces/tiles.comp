#version 450
layout(local_size_x_id = 0, local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r11f_g11f_b10f) uniform readonly image2D scene;
layout(binding = 1, rgba8) uniform writeonly image2D swapped;
layout(binding = 2, r32ui) uniform writeonly uimage2D marks;
layout(binding = 3) writeonly buffer Corners { vec4 corners[]; };
shared vec4 tile[8][8];
void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  const uvec2 local = gl_LocalInvocationID.xy;
  tile[local.y][local.x] = imageLoad(scene, pixel);
  barrier();
  imageStore(swapped, pixel, tile[local.y][local.x ^ 1]);
  imageStore(marks, pixel, uvec4(pixel.x ^ pixel.y));
  vec4 sum = vec4(0);
  for (int i = 0; i < 2; ++i) sum += tile[i][i];
  if (local == uvec2(0)) corners[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sum;
}
