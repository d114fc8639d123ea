#version 450
// Thin triangles around the middle, at many slopes: all edges, so that a finer grid shows.
layout(push_constant) uniform Frame { float turn; };
layout(location = 0) out vec4 color;

void main() {
  int blade = gl_VertexIndex / 3;
  int corner = gl_VertexIndex % 3;
  float angle = turn + 0.2618 * blade + 0.11 * corner;
  // With a w of 1 it would count as a sprite, whose corners may be moved onto the native grid.
  gl_Position = 2 * vec4(corner == 0 ? vec2(0.1, -0.05) : 0.95 * vec2(cos(angle), sin(angle)), 0.3 * corner, 1);
  color = vec4(0.4 + 0.6 * fract(blade * vec3(0.37, 0.59, 0.83)), 1);
}
