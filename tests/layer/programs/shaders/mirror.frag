#version 450
// Counts in pixels, so it is right at another scale only if it was patched and has its table.
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 result;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  result = texelFetch(picture, ivec2(textureSize(picture, 0).x - 1 - pixel.x, pixel.y), 0);
}
