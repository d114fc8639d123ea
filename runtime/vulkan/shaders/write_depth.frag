#version 450
#extension GL_GOOGLE_include_directive : require
#include "write_samples.glsl"

void main() {
  const uint bits = bitfieldExtract(takeSample(0).x, 0, int(depthBits));
  // A division is too coarse for 24 bits. This is bits / (2^24 - 1) rounded up, so a device may round or truncate it.
  const float of24Bits = bits == 0 ? 0 : uintBitsToFloat(floatBitsToUint(bits * (1.0 / (1 << 24))) + 1);
  const float of32Bits = intBitsToFloat(clamp(int(bits), 0, floatBitsToInt(1)));
  gl_FragDepth = depthBits == 32 ? of32Bits : depthBits == 24 ? of24Bits : bits / 65535.0;
}
