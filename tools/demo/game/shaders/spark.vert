#version 450
#extension GL_GOOGLE_include_directive : require
// A tilted ring of point sprites around the field.
#include "common.glsl"

layout(location = 0) flat out vec3 glow;

void main() {
  const vec3 luck = random(gl_VertexIndex);
  const float radius = 1.8 + 0.9 * luck.x * luck.x;
  const float angle = gl_VertexIndex * 2.4 + time * 0.4 / radius;
  const vec2 around = radius * vec2(cos(angle), sin(angle));
  gl_Position = project(vec3(around.x, 0.2 * around.x + 0.16 * (luck.y - 0.5), around.y));
  gl_PointSize = max(1, screen.y * (0.022 + 0.07 * pow(luck.z, 12)) / gl_Position.w);
  glow = mix(vec3(0.3, 1.4, 2.6), vec3(3.5, 1.8, 0.6), smoothstep(0.4, 0.9, luck.z));
}
