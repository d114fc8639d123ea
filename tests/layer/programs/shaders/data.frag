#version 450
layout(location = 0) out uint result;

void main() { result = uint(gl_FragCoord.x) * 7919 + uint(gl_FragCoord.y) * 31; }
