// What the draws share that write one sample of each texel of a tile.
#include "samples.glsl"

layout(binding = 0) readonly buffer Scratch { uint words[]; };

// Keeps the draw to its sample, and returns its bits from this byte on.
uvec4 takeSample(uint firstByte) {
  gl_SampleMask[0] = grid == uvec2(1) ? ~0 : 1 << sampleIndex;
  const uint address = addressOf(uvec2(gl_FragCoord.xy), sampleIndex) + firstByte;
  uvec4 bits = uvec4(bitfieldExtract(words[address / 4] >> address % 4 * 8, 0, int(bitsOfSample())));
  for (uint i = 1; i < (sampleBytes - firstByte) / 4; ++i) bits[i] = words[address / 4 + i];
  return bits;
}
