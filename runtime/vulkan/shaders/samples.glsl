// A tile of a multisampled image, and where its samples lie in the scratch buffer.
layout(push_constant) uniform Tile {
  uvec2 size;
  uvec2 grid;  // the samples of each texel
  uint start;  // in bytes
  uint pitch;
  uint sampleBytes;
  uint depthBits;
  uint sampleIndex;  // for a draw
  uint stencilByte;
  uint stencilBit;
};

uint addressOf(uvec2 texel, uint index) {
  const uvec2 at = texel * grid + uvec2(index % grid.x, index / grid.x);
  return start + at.y * pitch + at.x * sampleBytes;
}

// Of one word of a sample.
uint bitsOfSample() { return 8 * min(sampleBytes, 4); }
