#version 450
layout(binding = 0) uniform sampler2D blurred;
layout(location = 0) in vec2 uv;
layout(location = 0) out float brightness;

// The middle of the screen is what counts.
void main() { brightness = dot(textureLod(blurred, 0.15 + 0.7 * uv, 0).rgb, vec3(0.21, 0.72, 0.07)); }
