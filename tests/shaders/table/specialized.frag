#version 450
// The pipeline's constants fix the array's length and rule out the counting.
// options: specialize 0 4 specialize 1 0
layout(constant_id = 0) const int kLength = 2;
layout(constant_id = 1) const bool kCounts = true;
layout(binding = 1) uniform sampler2D sources[kLength];
layout(binding = 0) buffer Counter { uint count; };
layout(location = 0) out vec4 color;

void main() {
  color = texelFetch(sources[1], ivec2(gl_FragCoord.xy), 0);
  if (kCounts) atomicAdd(count, 1);
}
