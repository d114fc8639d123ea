#version 450
// The sample's position is its place in the native pixel.
layout(location = 0) out vec4 color;

void main() { color = vec4(gl_FragCoord.xy - gl_SamplePosition, 0, 1); }
