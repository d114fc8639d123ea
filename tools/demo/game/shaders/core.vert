#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec2 corner;

void main() {
  corner = quadCorner(gl_VertexIndex);
  gl_Position = project(axesFrom(eye) * vec3(corner * coreRadius, 0));
}
