#version 450
// One triangle over the whole target.
layout(location = 0) out vec2 uv;

void main() {
  uv = 2 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  gl_Position = vec4(2 * uv - 1, 0, 1);
}
