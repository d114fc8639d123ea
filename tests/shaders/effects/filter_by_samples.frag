#version 450
// Point samples that the shader weights must be of native texels.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  const vec2 at = floor(uv * 64 - 0.5) + 0.5;
  const vec4 left = textureLod(source, at / 64, 0);
  const vec4 right = textureLod(source, (at + vec2(1, 0)) / 64, 0);
  color = mix(left, right, fract(uv.x * 64 - 0.5));
}
