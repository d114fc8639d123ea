#version 450
// Transform feedback would capture the scaled size.
// options: disable screen_edge
layout(location = 0) in vec4 position;
out gl_PerVertex {
  vec4 gl_Position;
  layout(xfb_offset = 0) float gl_PointSize;
};

void main() {
  gl_Position = position;
  gl_PointSize = 4;
}
