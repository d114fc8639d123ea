#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(mod(gl_FragCoord.x + gl_FragCoord.y, 2.0) < 0.5 ? 1 : 0); }
