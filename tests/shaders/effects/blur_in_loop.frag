#version 450
// A loop of taps is a blur too.
layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push { vec2 texel; int radius; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec4 sum = vec4(0);
  for (int i = -radius; i <= radius; ++i) sum += textureLod(source, uv + texel * i, 0);
  color = sum / (2 * radius + 1);
}
