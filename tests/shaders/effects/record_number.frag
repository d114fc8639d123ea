#version 450
// A pixel's number is whole only at its centre.
layout(location = 0) out vec4 color;

void main() { color = vec4((gl_FragCoord.y - 0.5) * 64 + gl_FragCoord.x - 0.5); }
