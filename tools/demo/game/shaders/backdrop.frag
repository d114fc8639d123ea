#version 450
#extension GL_GOOGLE_include_directive : require
// The sky, and a ruled floor that fades into it.
#include "common.glsl"

layout(binding = 0) uniform sampler2DShadow shadowMap;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const float kFloor = -1.15;

void main() {
  const vec3 ray = normalize(axesFrom(eye) * vec3((2 * uv - 1) * aspect(), focalLength));
  const vec3 sky = mix(vec3(0.075, 0.04, 0.13), vec3(0.008, 0.014, 0.045), smoothstep(0, 0.3, abs(ray.y)));
  const vec3 spot = eye + ray * (kFloor - eye.y) / min(ray.y, -0.001);
  const vec2 fromLine = abs(fract(spot.xz * 2) - 0.5);
  const float line = smoothstep(0.02, 0.008, min(fromLine.x, fromLine.y));
  const vec3 light = 0.3 + 0.4 * kSunColor * sunlight(shadowMap, spot) + kCoreColor * 3 / dot(spot, spot);
  const vec3 ground = mix(vec3(0.02, 0.032, 0.085), vec3(0.05, 0.15, 0.3), line) * light;
  color = vec4(mix(sky, ground, exp(-0.05 * dot(spot.xz, spot.xz))), 1);
}
