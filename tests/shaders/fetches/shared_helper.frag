#version 450
// A helper that two textures reach learns which slot and phase to use from its caller.
// options: slot 0 1 4
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D bloom;
layout(location = 0) out vec4 color;

vec4 read(sampler2D image, const ivec2 at) { return texelFetch(image, at, 0); }

void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = read(scene, 63 - pixel) + read(bloom, pixel >> 1);
}
