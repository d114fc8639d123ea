#version 450
// The table goes into a storage buffer that the shader has.
// options: buffer 0 1 32
layout(binding = 1) readonly buffer Grading { vec4 tint; };
layout(location = 0) out vec4 color;

void main() { color = tint * gl_FragCoord.x; }
