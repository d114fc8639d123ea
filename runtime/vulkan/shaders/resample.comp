#version 450
// Gathers packed rows from other packed rows, byte for byte, so it needs to know no format. It moves pieces: whole
// texels, or the parts in which two kinds of texel agree.
layout(local_size_x = 128) in;

// It starts with the source's column for each of the target's. The top two bits are its plane, or 2 for a zero.
layout(binding = 0) buffer Scratch { uint words[]; };

layout(push_constant) uniform Band {
  uvec2 sourceStart;  // of each plane, in bytes
  uvec2 sourceWidth;  // in pieces
  uint target;        // in words
  uint rows;          // the word that holds the source's row for the target's first
  uint firstRow;      // the source's first that the buffer holds
  uint targetWidth;
  uint pieceBytes;
  uint targetBytes;
  bool isFloatDepth;  // from bits that may be no depth
};

// The source's word, shifted so that this byte comes first.
uint sourceFor(uint targetByte) {
  const uint piece = targetByte / pieceBytes;
  const uint y = piece / targetWidth;
  const uint column = words[piece - y * targetWidth];
  const uint plane = column >> 30;
  if (plane > 1) return 0;
  const uint found = (words[rows + y] - firstRow) * sourceWidth[plane] + (column & 0x3FFFFFFF);
  const uint address = sourceStart[plane] + (found - piece) * pieceBytes + targetByte;
  return words[address / 4] >> address % 4 * 8;
}

void main() {
  const uint first = 4 * gl_GlobalInvocationID.x;
  if (first >= targetBytes) return;
  uint word = 0;
  if (pieceBytes % 4 == 0) {
    word = sourceFor(first);
  } else {
    for (uint i = 0; i < min(4, targetBytes - first); ++i) word |= (sourceFor(first + i) & 0xFF) << i * 8;
  }
  // Vulkan allows only depths from 0 to 1, and such floats are in the order of their bits.
  words[target + gl_GlobalInvocationID.x] = isFloatDepth ? uint(clamp(int(word), 0, floatBitsToInt(1))) : word;
}
