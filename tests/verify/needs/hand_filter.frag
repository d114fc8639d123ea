#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec4 at(ivec2 texel) { return texelFetch(scene, clamp(texel, ivec2(0), textureSize(scene, 0) - 1), 0); }
void main() {
  const vec2 place = uv * textureSize(scene, 0) - 0.5;
  const ivec2 first = ivec2(floor(place));
  const vec2 weight = fract(place);
  color = mix(mix(at(first), at(first + ivec2(1, 0)), weight.x), mix(at(first + ivec2(0, 1)), at(first + 1), weight.x), weight.y);
}
