#version 450
#extension GL_GOOGLE_include_directive : require
#include "field.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec2 corner;
layout(location = 2) flat out vec3 normal;
layout(location = 3) flat out vec4 paint;  // and how much it glows

void main() {
  const Vertex vertex = cubeVertex(vec4(eye, 1));
  const vec3 luck = random(gl_InstanceIndex);
  const float hue = dot(vertex.centre, vec3(0.2, 0.36, -0.14)) + 0.46 + 0.08 * luck.x;
  const vec3 low = mix(vec3(0.01, 0.42, 0.55), vec3(0.2, 0.16, 0.7), smoothstep(0.05, 0.4, hue));
  const vec3 high = mix(vec3(0.85, 0.1, 0.26), vec3(0.95, 0.55, 0.12), smoothstep(0.62, 0.98, hue));
  paint = vec4(mix(low, high, smoothstep(0.38, 0.64, hue)), luck.y > 0.988 ? 4 + 3 * sin(time + 40 * luck.z) : 0);
  position = vertex.position;
  corner = vertex.corner;
  normal = vertex.normal;
  gl_Position = project(position);
}
