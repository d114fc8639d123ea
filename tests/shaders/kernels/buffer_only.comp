#version 450
// A kernel that writes no image runs as it did, and reads the middles of native texels.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) buffer Results { vec4 values[]; };

void main() { values[gl_GlobalInvocationID.x] = texelFetch(source, ivec2(gl_GlobalInvocationID.xy), 0); }
