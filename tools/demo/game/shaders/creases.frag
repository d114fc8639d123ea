#version 450
#extension GL_GOOGLE_include_directive : require
// Darkens what lies deeper than the pixels around it.
#include "common.glsl"

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D depth;
layout(location = 0) out vec4 color;

const int kPairs = 4;
const float kReach = 0.014;  // in screen heights

float depthAt(vec2 pixel) { return texelFetch(depth, clamp(ivec2(pixel), ivec2(0), textureSize(depth, 0) - 1), 0).r; }

void main() {
  const float own = depthAt(gl_FragCoord.xy);
  float buried = 0;
  for (int i = 1; i <= kPairs; ++i) {
    const vec2 away = vec2(cos(2.4 * i), sin(2.4 * i)) * screen.y * kReach * i / kPairs;
    // On a plane, opposite neighbours cancel.
    buried += smoothstep(0, 0.01, 2 * own - depthAt(gl_FragCoord.xy + away) - depthAt(gl_FragCoord.xy - away));
  }
  color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0) * (own < 1 ? 1 - 0.55 * buried / kPairs : 1);
}
