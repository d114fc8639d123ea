#version 450
#extension GL_GOOGLE_include_directive : require
// One step down or up the bloom chain.
#include "common.glsl"

layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  const vec2 away = blurRadius / aspect();
  color = textureLod(source, uv, 0);
  for (int i = 0; i < 4; ++i) color += textureLod(source, uv + away * vec2(i < 2 ? -1 : 1, i % 2 * 2 - 1), 0);
  color /= 5;
}
