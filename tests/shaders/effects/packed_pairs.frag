#version 450
// Two pixels unpack one texel, so both must read the same host texel.
layout(binding = 0) uniform usampler2D source;
layout(location = 0) out vec4 color;

void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  const uint pair = texelFetch(source, ivec2(pixel.x / 2, pixel.y), 0).x;
  color = vec4((pair >> ((pixel.x & 1) * 8)) & 255u) / 255;
}
