#version 450
// A comparison leaves a mask in a register, which then picks one of two positions.
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push { int flips; };
uvec4 r0;
layout(location = 0) out vec4 color;

void main() {
  r0.x = flips != 0 ? 0xFFFFFFFFu : 0u;
  r0.yz = uvec2(gl_FragCoord.xy);
  r0.z = r0.x != 0u ? 479u - r0.z : r0.z;
  color = texelFetch(source, ivec2(r0.yz), 0);
}
