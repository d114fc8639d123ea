#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) uniform sampler2DShadow shadowMap;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 corner;
layout(location = 2) flat in vec3 normal;
layout(location = 3) flat in vec4 paint;
layout(location = 0) out vec4 color;

void main() {
  const float rim = smoothstep(0.7, 0.85, max(abs(corner.x), abs(corner.y)));
  const vec3 surface = mix(paint.rgb, sqrt(paint.rgb), 0.5 * rim);
  const float reach = length(position);
  const vec3 sun = kSunColor * max(dot(normal, kToSun), 0) * sunlight(shadowMap, position + normal * 0.006);
  const vec3 sky = vec3(0.24, 0.28, 0.42) * (0.9 + dot(normal, vec3(0, 0.4, 0.25))) * smoothstep(0.2, 1.4, reach);
  const vec3 core = kCoreColor * max(0.15 - dot(normal, position) / reach, 0) * 1.5 / (0.1 + pow(reach, 4));
  color = vec4(surface * (sun + sky + core + paint.a), 1);
}
