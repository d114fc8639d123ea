#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = textureGather(scene, uv + 0.5 / textureSize(scene, 0)); }
