#version 450
// The pipeline draws only triangles, so the point size is left alone.
// options: triangles
layout(location = 0) in vec4 position;

void main() {
  gl_Position = position;
  gl_PointSize = 1;
}
