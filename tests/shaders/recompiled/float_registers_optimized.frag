#version 450
// The same bit casts, with the registers optimized away.
// options: optimized
layout(binding = 0) uniform sampler2D source;
vec4 r0;
layout(location = 0) out vec4 color;

void main() {
  r0.xy = intBitsToFloat(ivec2(gl_FragCoord.xy));
  r0.y = intBitsToFloat(479 - floatBitsToInt(r0.y));
  r0.zw = intBitsToFloat(ivec2(0));
  r0 = texelFetch(source, floatBitsToInt(r0.xy), floatBitsToInt(r0.w));
  color = r0;
}
