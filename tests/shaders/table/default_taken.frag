#version 450
// The shader uses the table's usual binding, so it takes the next.
layout(set = 3, binding = 4) uniform Grading { vec4 tint; };
layout(location = 0) out vec4 color;

void main() { color = tint * gl_FragCoord.x; }
