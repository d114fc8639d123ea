#version 450
// Beside a derivative, parity is the pixel's place in the host's quad.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = vec4(uv.x + dFdx(uv.x) * (0.5 - (int(gl_FragCoord.x) & 1))); }
