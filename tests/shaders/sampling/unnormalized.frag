#version 450
// The host says that this sampler's coordinates count texels.
// options: unnormalized 0 0
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() { color = textureLod(source, gl_FragCoord.xy, 0); }
