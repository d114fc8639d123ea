#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(cos(6 * (gl_FragCoord.xy - gl_SamplePosition) + 0.3), 0, 1); }
