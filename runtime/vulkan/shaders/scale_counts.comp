#version 450
// Turns the results of occlusion queries from host samples into native ones, as Resolution::nativeSamples() does.
layout(local_size_x = 64) in;

// It starts with each query's count and availability, of 64 bits each.
layout(binding = 0) buffer Scratch { uint words[]; };

layout(push_constant) uniform Results {
  uint nativeArea;
  uint hostArea;
  uint queries;
  uint target;       // in words
  uint valueWords;   // 1 or 2
  uint resultWords;  // twice that, with availability
  bool isPartial;
};

// Of 64 bits, low word first. The divisor is below 2^31.
uvec2 divide(uvec2 dividend, uint divisor, out uint rest) {
  uvec2 quotient = uvec2(0);
  rest = 0;
  for (int bit = 63; bit >= 0; --bit) {
    rest = rest << 1 | dividend[bit / 32] >> bit % 32 & 1;
    if (rest < divisor) continue;
    rest -= divisor;
    quotient[bit / 32] |= 1u << bit % 32;
  }
  return quotient;
}

uvec2 multiplyAdd(uvec2 a, uint b, uint c) {
  uint high, low, carry;
  umulExtended(a.x, b, high, low);
  low = uaddCarry(low, c, carry);
  return uvec2(low, high + carry + a.y * b);
}

uvec2 toNative(uvec2 passed) {
  uint rest;
  const uvec2 whole = divide(passed, hostArea, rest);
  const uint part = divide(multiplyAdd(uvec2(rest, 0), nativeArea, hostArea / 2), hostArea, rest).x;
  const uvec2 count = multiplyAdd(whole, nativeArea, part);
  return count == uvec2(0) && passed != uvec2(0) ? uvec2(1, 0) : count;
}

void store(uint at, uvec2 value) {
  words[at] = valueWords == 1 && value.y != 0 ? ~0u : value.x;
  if (valueWords == 2) words[at + 1] = value.y;
}

void main() {
  const uint query = gl_GlobalInvocationID.x;
  if (query >= queries) return;
  const uvec2 passed = uvec2(words[4 * query], words[4 * query + 1]);
  const uvec2 available = uvec2(words[4 * query + 2], words[4 * query + 3]);
  const uint at = target + query * resultWords;
  if (available != uvec2(0) || isPartial) store(at, toNative(passed));
  if (resultWords > valueWords) store(at + valueWords, available);
}
