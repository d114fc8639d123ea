#version 450
layout(binding = 0) uniform sampler2DMS scene;
layout(location = 0) out vec4 color;
void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = (texelFetch(scene, pixel, 0) + texelFetch(scene, pixel, 3)) / 2;
}
