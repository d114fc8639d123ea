#version 450
// A gather that the shader weights reads the middles of its texels.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  const vec4 texels = textureGather(source, uv);
  const vec2 weight = fract(uv * 64 - 0.5);
  color = vec4(mix(mix(texels.w, texels.z, weight.x), mix(texels.x, texels.y, weight.x), weight.y));
}
