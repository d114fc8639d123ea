#version 450

layout(binding = 0) uniform sampler2D scene;
layout(location = 0) out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = texelFetch(scene, ivec2(319 - pixel.x, pixel.y), 0);
}
