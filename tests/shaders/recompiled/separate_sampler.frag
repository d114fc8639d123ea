#version 450
// The texture and the sampler are apart, and the size goes through a register.
layout(binding = 0) uniform texture2D t0;
layout(binding = 1) uniform sampler s0;
vec4 r0;
layout(location = 0) out vec4 color;

void main() {
  r0.xy = uintBitsToFloat(uvec2(textureSize(sampler2D(t0, s0), 0)));
  r0.xy = gl_FragCoord.xy / vec2(floatBitsToUint(r0.xy));
  color = textureLod(sampler2D(t0, s0), r0.xy, 0);
}
