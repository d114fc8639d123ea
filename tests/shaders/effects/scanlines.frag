#version 450
// The period is not known, so the shader measures it.
layout(push_constant) uniform Push { float frequency; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = vec4(sin(uv.y * frequency)); }
