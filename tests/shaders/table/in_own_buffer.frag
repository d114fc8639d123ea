#version 450
// An offset keeps its native distance, with the table in the shader's own buffer.
// options: buffer 0 1 64
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform Parameters { vec2 centre; };
layout(location = 0) out vec4 color;

void main() { color = textureLodOffset(source, centre, 0, ivec2(1, -2)); }
