#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(distance(gl_FragCoord.xy, vec2(30, 20)) < 15 ? 1 : 0); }
