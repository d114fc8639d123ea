#version 450
// The weights use the place inside the texel, so the fetches must not.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  const ivec2 at = ivec2(floor(uv - 0.5));
  const vec2 weight = fract(uv - 0.5);
  color = mix(texelFetch(source, at, 0), texelFetch(source, at + ivec2(1, 0), 0), weight.x);
}
