#version 450
layout(location = 0) flat in vec3 glow;
layout(location = 0) out vec4 color;

// A star with four points.
void main() {
  const vec2 away = sqrt(abs(2 * gl_PointCoord - 1));
  color = vec4(glow * smoothstep(1.15, 0.5, away.x + away.y), 0);
}
