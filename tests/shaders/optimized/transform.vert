#version 450
// The position is moved after its last part is written.
// options: optimized
layout(binding = 0) uniform Camera { mat4 transform; };
layout(location = 0) in vec4 position;

void main() {
  gl_Position = transform * position;
  gl_Position.y = -gl_Position.y;
}
