#version 450
// Work that a compiler can't remove: it can't know that the store almost never happens.
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Sink { uint sink; };

void main() {
  uint bits = gl_GlobalInvocationID.x + 1;
  for (int i = 0; i < 2048; ++i) bits = bits * 2654435761u ^ bits >> 15;
  if (bits == 0) sink = bits;
}
