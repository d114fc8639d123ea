#version 450
// Floats live in an array of integer registers.
layout(binding = 0) uniform sampler2D source;
ivec4 r[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  r[0].xy = floatBitsToInt(uv);
  r[1].xy = floatBitsToInt(intBitsToFloat(r[0].xy) * 256);
  r[1].xy = ivec2(intBitsToFloat(r[1].xy));
  color = texelFetch(source, r[1].xy, 0);
}
