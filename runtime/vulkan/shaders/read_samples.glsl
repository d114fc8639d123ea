// Stores the samples of each texel of a tile, as bitsOf() gives them.
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) buffer Scratch { uint words[]; };

void main() {
  const uvec2 texel = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(texel, size))) return;
  for (uint index = 0; index < grid.x * grid.y; ++index) {
    const uvec4 bits = bitsOf(ivec2(texel), int(index));
    const uint address = addressOf(texel, index);
    if (sampleBytes >= 4) {
      for (uint i = 0; i < sampleBytes / 4; ++i) words[address / 4 + i] = bits[i];
    } else {  // neighbours share the word
      const int shift = int(address % 4 * 8);
      atomicAnd(words[address / 4], bitfieldInsert(~0u, 0, shift, int(bitsOfSample())));
      atomicOr(words[address / 4], bits.x << shift);
    }
  }
}
