#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  const vec2 texel = 1.0 / textureSize(scene, 0);
  color = abs(texture(scene, uv + texel) - texture(scene, uv - texel));
}
