#version 450
// This sum is a checkerboard only at the centres of native pixels.
layout(location = 0) out vec4 color;

void main() { color = vec4(mod(gl_FragCoord.x + gl_FragCoord.y, 2) < 0.5); }
