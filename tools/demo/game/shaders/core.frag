#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec2 corner;
layout(location = 0) out vec4 color;

void main() {
  const float inside = 1 - dot(corner, corner);
  if (inside < 0) discard;
  color = vec4(kCoreColor * 24 * inside * inside, 0);
}
