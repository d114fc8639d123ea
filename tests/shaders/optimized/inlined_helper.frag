#version 450
// Once a helper is inlined, each copy knows its texture.
// options: optimized
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D mask;
layout(location = 0) out vec4 color;

vec4 read(sampler2D image, ivec2 at) { return texelFetch(image, at, 0); }

void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = read(source, 63 - pixel) * read(mask, pixel);
}
