#version 450
// Gathers packed rows of texels from other packed rows, byte for byte, so it needs to know no format.
layout(local_size_x = 128) in;

layout(binding = 0) buffer Scratch { uint words[]; };

layout(push_constant) uniform Band {
  uint source;       // where each part of the scratch buffer starts, in words
  uint target;
  uint columns;      // the source's x for each of the target's columns
  uint rows;         // and its y for each row
  uint sourceWidth;
  uint targetWidth;
  uint texelBytes;
  uint targetBytes;
};

uint sourceByte(uint targetByte) {
  const uint texel = targetByte / texelBytes;
  const uint y = texel / targetWidth;
  const uint x = texel - y * targetWidth;
  const uint found = (words[rows + y] - words[rows]) * sourceWidth + words[columns + x] - words[columns];
  return (found - texel) * texelBytes + targetByte;
}

void main() {
  const uint first = 4 * gl_GlobalInvocationID.x;
  if (first >= targetBytes) return;
  uint word = 0;
  if (texelBytes % 4 == 0) {
    word = words[source + sourceByte(first) / 4];
  } else {
    for (uint i = 0; i < min(4, targetBytes - first); ++i) {
      const uint at = sourceByte(first + i);
      word |= (words[source + at / 4] >> at % 4 * 8 & 0xFF) << i * 8;
    }
  }
  words[target + gl_GlobalInvocationID.x] = word;
}
