#version 450
// Only the glow is blurred; the scene keeps its detail.
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D glow;
layout(push_constant) uniform Push { vec2 texel; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0) + (texture(glow, uv - texel) + texture(glow, uv + texel)) / 2;
}
