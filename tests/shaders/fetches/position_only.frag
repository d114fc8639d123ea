#version 450
// A gradient by gl_FragCoord keeps the host's detail, in native units.
layout(location = 0) out vec4 color;

void main() { color = vec4(gl_FragCoord.xy / 640, 0, 1); }
